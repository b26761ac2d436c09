StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

enum Problem { Small, Large }
uint risky(uint x) throws Problem {
  if (x > 9) throw Problem.Large;
  return x + 1;
}

struct Counter<let N : int> { static uint count = N; }
static uint first = input[0] + 1;

uint sum(uint values[]) {
  uint total = 0;
  for (int i = 0; i < values.getCount(); i++) total += values[i];
  return total;
}

interface IWeight { uint weight(); }
extension uint : IWeight { uint weight() { return this; } }
extension bool : IWeight { uint weight() { return this ? 50 : 0; } }
void add<T : IWeight>(inout uint total, T value) { total = total * 2 + value.weight(); }
uint weigh<each T : IWeight>(expand each T values) {
  uint total = 0;
  expand add(total, each values);
  return total;
}

struct Target { RWStructuredBuffer<uint> buffer; uint at; }
void put(Target target, uint value) { target.buffer[target.at] = value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  uint x = input[0];
  do { output[0] = try risky(x); } catch (problem: Problem) { output[0] = 70 + uint(problem); }
  Counter<1>.count += first;
  output[1] = Counter<1>.count * 10 + Counter<2>.count;
  uint two[2] = { x, 1 };
  uint three[3] = { x, x, 2 };
  let pair = makeTuple(sum(two), sum(three));
  output[2] = pair._0 * 100 + pair._1;
  output[3] = weigh(x, x > 4, 3u);
  put({ output, 4 }, clamp(x, 6u, input[1]));
}
