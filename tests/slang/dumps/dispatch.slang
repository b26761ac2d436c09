StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

interface IReadable { uint read(); }
interface IShape { associatedtype Size : IReadable; Size size(); [mutating] void grow(); }
struct Side : IReadable { uint8_t length; uint read() { return length; } }
struct Sides : IReadable { bool wide; uint64_t area; uint read() { return uint(area >> 32) + (wide ? 100 : 0); } }
struct Square : IShape {
  typealias Size = Side;
  uint side;
  Side size() { return { uint8_t(side) }; }
  [mutating] void grow() { side++; }
}
struct Bar : IShape {
  typealias Size = Sides;
  uint width, height;
  Sides size() { return { width > height, uint64_t(width * height) << 32 }; }
  [mutating] void grow() { height += 2; }
}

IShape make(uint kind, uint size) {
  if (kind == 0) return Square(size);
  return Bar(size, 1);
}
uint measure<S : IShape, let N : int>(S shape) { return shape.size().read() * N; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
  IShape shape = make(input[0], input[1]);
  shape.grow();
  output[0] = shape.size().read();
  Optional<IShape> maybe = none;
  if (input[1] > 2) maybe = shape;
  output[1] = maybe.hasValue ? maybe.value.size().read() + 1 : 0;
  output[2] = shape is Square ? 1 : 2;
  output[3] = 0;
  if (let bar = shape as Bar) output[3] = measure<Bar, 3>(bar);
}
