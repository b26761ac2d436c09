"""Changes one instruction of a module's assembly, as `spirv-dis --raw-id` prints it."""

import random
from collections.abc import Callable
from dataclasses import dataclass

KINDRED = [
    family.split()
    for family in (
        "OpIAdd OpISub OpIMul",
        "OpUDiv OpUMod",
        "OpSDiv OpSMod",
        "OpFAdd OpFSub OpFMul OpFDiv",
        "OpBitwiseAnd OpBitwiseOr OpBitwiseXor",
        "OpShiftLeftLogical OpShiftRightLogical",
        "OpLogicalAnd OpLogicalOr",
        "OpIEqual OpINotEqual",
        "OpULessThan OpULessThanEqual OpUGreaterThan OpUGreaterThanEqual",
        "OpSLessThan OpSLessThanEqual OpSGreaterThan OpSGreaterThanEqual",
        "OpFOrdLessThan OpFOrdGreaterThan",
        "OpFOrdLessThanEqual OpFOrdGreaterThanEqual",
        "OpConvertUToF OpConvertSToF",
        "FMin FMax",
        "UMin UMax",
        "SMin SMax",
        "Sin Cos",
        "Exp Exp2",
        "Floor Ceil",
    )
]
COMPUTING = {name for family in KINDRED for name in family} | {
    "OpSelect",
    "OpExtInst",
    "OpDot",
    "OpVectorTimesScalar",
    "OpCompositeConstruct",
    "OpStore",
}


@dataclass
class Edit:
    kind: str
    old: str
    new: str
    assembly: str


class Editor:
    """Each kind of edit gives the new words of one line, or None if it does not apply there."""

    def __init__(self, assembly: str, source: random.Random) -> None:
        self.lines = assembly.splitlines()
        self.words = [line.split() for line in self.lines]
        self.source = source
        self.definitions = {words[0]: words[2:] for words in self.words if words[1:2] == ["="]}
        self.first = next(at for at, words in enumerate(self.words) if "OpFunction" in words[:3])
        self.declared = ""

    def type_of(self, name: str) -> str:
        return "".join(self.definitions.get(name, [])[1:2])

    def operands(self, at: int) -> list[int]:
        """The places of those that are values, if the line computes or stores."""
        words = self.words[at]
        if words[:1] == ["OpStore"]:
            return [2]
        if len(words) < 5 or words[2] not in COMPUTING:
            return []
        return list(range(6 if words[2] == "OpExtInst" else 4, len(words)))

    def replaced(self, at: int, place: int, word: str) -> list[str]:
        return [*self.words[at][:place], word, *self.words[at][place + 1 :]]

    def operator(self, at: int) -> list[str] | None:
        for place, word in enumerate(self.words[at]):
            for family in KINDRED:
                if word in family:
                    others = [name for name in family if name != word]
                    return self.replaced(at, place, self.source.choice(others))
        return None

    def operand(self, at: int) -> list[str] | None:
        """Takes another value of its type, from earlier in the block."""
        if not self.operands(at):
            return None
        place = self.source.choice(self.operands(at))
        old = self.words[at][place]
        others = []
        for words in reversed(self.words[self.first : at]):
            if "OpLabel" in words:
                break
            if words[0] != old and self.type_of(words[0]) == self.type_of(old):
                others.append(words[0])
        return self.replaced(at, place, self.source.choice(others[:8])) if others else None

    def other_constant(self, at: int, places: list[int]) -> list[str] | None:
        constants = {place: self.definitions.get(self.words[at][place], [""]) for place in places}
        places = [place for place in places if constants[place][0] == "OpConstant"]
        if not places:
            return None
        place = self.source.choice(places)
        _, kind, text = constants[place]
        if self.definitions[kind][0] == "OpTypeFloat":
            number = float.fromhex(text) if "x" in text else float(text)
            value = repr(number * 2 or 1.0)
        else:
            value = str(int(text) ^ 1)
        self.declared = f"%edited = OpConstant {kind} {value}"
        return self.replaced(at, place, "%edited")

    def constant(self, at: int) -> list[str] | None:
        return self.other_constant(at, self.operands(at))

    def index(self, at: int) -> list[str] | None:
        words = self.words[at]
        if words[2:3] == ["OpAccessChain"]:
            return self.other_constant(at, [len(words) - 1])
        if words[2:3] in (["OpCompositeExtract"], ["OpCompositeInsert"], ["OpVectorShuffle"]):
            return self.replaced(at, len(words) - 1, str(int(words[-1]) ^ 1))
        return None

    def store(self, at: int) -> list[str] | None:
        return [] if self.words[at][:1] == ["OpStore"] else None

    def edit(self) -> Edit | None:
        """The result may not be valid."""
        kinds: list[Callable[[int], list[str] | None]]
        kinds = [self.operator, self.operand, self.constant, self.index, self.store]
        kind = self.source.choice(kinds)
        places = range(self.first, len(self.lines))
        for at in self.source.sample(places, len(places)):
            if (words := kind(at)) is not None:
                new = " ".join(words)
                lines = [*self.lines[:at], new, *self.lines[at + 1 :]]
                lines.insert(self.first, self.declared)
                old = " ".join(self.words[at])
                return Edit(kind.__name__, old, f"{new} {self.declared}".strip(), "\n".join(lines))
        return None
