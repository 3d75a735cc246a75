"""Random Esterel programs and inputs that stress preemption, reincarnation and causality.

They keep clear of three defects of v5_100, which docs/esterel.md lists:
- It drops the brackets in `a - (b - c)`.
- Its back ends disagree on a signal whose initial value reads an emitted one.
- A suspended parallel with a branch that has ended keeps an exit beside it from taking effect.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

PURE_INPUTS = ("A", "B", "C")
VALUED_INPUT = "N"
PURE_OUTPUTS = ("X", "Y", "Z", "W")
VALUED_OUTPUTS = ("U", "V")
INTERFACE = """input A, B, C, N := 1 : integer;
output X, Y, Z, W;
output U := 0 : combine integer with +, V := 1 : combine integer with +;
"""


@dataclass(frozen=True)
class Scope:
    """What a statement may name."""

    pure: tuple[str, ...] = PURE_OUTPUTS
    valued: tuple[str, ...] = VALUED_OUTPUTS
    variables: tuple[str, ...] = ()
    traps: tuple[str, ...] = ()
    valued_traps: tuple[str, ...] = ()
    handled_traps: tuple[str, ...] = ()
    # Whether a trap or a weak abortion is around it, and within that a suspension.
    may_be_left: bool = False
    may_be_left_suspended: bool = False
    reads_emissions: bool = True


class Generator:
    """Writes one program. Each seed also picks how often it takes risks, so programs differ."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.submodules: list[tuple[str, str]] = []
        self.feedback = self.random.choice([0.15, 0.3, 0.5, 0.8])
        self.carelessness = self.random.choice([0.0, 0.0, 0.0, 0.15])
        self.data = self.random.choice([0.0, 0.5, 1.0])

    def program(self) -> str:
        body = self.statement(Scope(), self.random.randint(4, 45))
        if self.chance(0.6):
            body = f"loop\n{self.delayed(Scope(), body)}\nend loop"
        text = f"module Main:\n{INTERFACE}{body}\nend module\n"
        for name, submodule in reversed(self.submodules):
            if f"run {name} " in text:
                text = f"module {name}:\n{INTERFACE}{submodule}\nend module\n\n{text}"
        return text

    def inputs(self, ticks: int) -> list[str]:
        density = self.random.choice([0.2, 0.5])
        names = [*PURE_INPUTS, VALUED_INPUT]
        return [
            " ".join(
                f"{name}({self.random.randint(-2, 4)})" if name == VALUED_INPUT else name
                for name in names
                if self.chance(density)
            )
            for _ in range(ticks)
        ]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def recent(self, names: tuple[str, ...]) -> str:
        """Inner declarations come last, and are the interesting ones."""
        return self.random.choice(names[-2:] if self.chance(0.6) else names)

    def presence(self, scope: Scope, in_pre: bool = False) -> str:
        roll = self.random.random()
        if roll < 0.12 and not in_pre:
            return f"pre({self.presence(scope, True)})"
        if roll < 0.24:
            return f"(not {self.presence(scope, in_pre)})"
        if roll < 0.38:
            operator = self.random.choice(["and", "or"])
            return f"({self.presence(scope, in_pre)} {operator} {self.presence(scope, in_pre)})"
        if roll < 0.40 and not in_pre:
            return "tick"
        if in_pre or self.chance(self.feedback):
            return self.recent(scope.valued if self.chance(0.2) else scope.pure)
        return self.random.choice([*PURE_INPUTS, VALUED_INPUT])

    def integer(self, scope: Scope) -> str:
        roll = self.random.random()
        if roll < 0.2:
            operator, right = self.random.choice("+-*"), self.integer(scope)
            if operator == "-" and right.startswith("("):
                operator = "+"
            return f"({self.integer(scope)} {operator} {right})"
        if roll < 0.25:
            operator = self.random.choice(["/", "mod"])
            return f"({self.integer(scope)} {operator} {self.random.randint(2, 5)})"
        if roll < 0.45 and scope.variables:
            return self.recent(scope.variables)
        if roll < 0.55 and scope.handled_traps:
            return f"??{self.recent(scope.handled_traps)}"
        if roll < 0.65:
            return f"pre(?{self.recent((VALUED_INPUT, *scope.valued))})"
        if roll < 0.85:
            is_emitted = scope.reads_emissions and self.chance(self.feedback)
            return f"?{self.recent(scope.valued) if is_emitted else VALUED_INPUT}"
        return str(self.random.randint(0, 9))

    def condition(self, scope: Scope) -> str:
        operator = self.random.choice(["=", "<>", "<", "<=", ">", ">="])
        test = f"{self.integer(scope)} {operator} {self.integer(scope)}"
        if self.chance(0.2):
            return f"({test}) {self.random.choice(['and', 'or'])} not ({self.condition(scope)})"
        return test

    def count(self, scope: Scope) -> str:
        """Reads no variable: v5 evaluates a weak abortion's count only after its body started."""
        if self.chance(0.3 * self.data):
            return f"({self.integer(replace(scope, variables=()))} mod 4)"
        return str(self.random.randint(1, 3))

    def delay(self, scope: Scope) -> str:
        roll = self.random.random()
        prefix = "immediate " if roll < 0.25 else f"{self.count(scope)} " if roll < 0.42 else ""
        return f"{prefix}[{self.presence(scope)}]"

    def delayed(self, scope: Scope, body: str) -> str:
        """Makes a loop's body take time, in a way that leaves room for reincarnation."""
        if self.chance(self.carelessness):
            return body
        if not scope.may_be_left_suspended and self.chance(0.5):
            return f"[{body}] || pause"
        return self.random.choice([f"[{body}]; pause", f"pause; [{body}]"])

    def split(self, size: int, parts: int) -> list[int]:
        cuts = sorted(self.random.randint(0, size) for _ in range(parts - 1))
        return [high - low for low, high in zip([0, *cuts], [*cuts, size])]

    def statement(self, scope: Scope, size: int) -> str:
        if size <= 1:
            return self.leaf(scope)
        forms: list[tuple[Callable[[Scope, int], str], float]] = [
            (self.sequence, 9),
            (self.parallel, 5),
            (self.present, 4),
            (self.loop, 3),
            (self.signal, 3),
            (self.trap, 3),
            (self.abort, 3),
            (self.suspend, 1.5),
            (self.every, 1),
            (self.old_spelling, 0.4),
            (self.repeat, 0.6),
            (self.run, 0.4),
            (self.test, 1.5 * self.data),
            (self.variable, 1.5 * self.data),
        ]
        form = self.random.choices([f for f, _ in forms], [weight for _, weight in forms])[0]
        return form(scope, size - 1)

    def leaf(self, scope: Scope) -> str:
        roll = self.random.random()
        if roll < 0.15 and scope.traps:
            trap = self.recent(scope.traps)
            return f"exit {trap}" + (f"({self.integer(scope)})" * (trap in scope.valued_traps))
        if roll < 0.3 and scope.variables:
            return f"{self.recent(scope.variables)} := {self.integer(scope)}"
        if roll < 0.5:
            return self.random.choice(["pause"] * 12 + ["halt", "nothing"])
        if roll < 0.58:
            return f"await {self.delay(scope)}"
        verb = "sustain" if self.chance(0.1) else "emit"
        if self.chance(0.5 * self.data):
            return f"{verb} {self.recent(scope.valued)}({self.integer(scope)})"
        return f"{verb} {self.recent(scope.pure)}"

    def sequence(self, scope: Scope, size: int) -> str:
        sizes = self.split(size, self.random.randint(2, 4))
        return ";\n".join(self.statement(scope, part) for part in sizes)

    def concurrent(self, scope: Scope, size: int, parts: int) -> list[str]:
        """Deals the variables out among the branches."""
        owners = {name: self.random.randrange(parts) for name in scope.variables}
        return [
            self.statement(
                replace(scope, variables=tuple(v for v in owners if owners[v] == index)), part
            )
            for index, part in enumerate(self.split(size, parts))
        ]

    def parallel(self, scope: Scope, size: int) -> str:
        branches = self.concurrent(scope, size, self.random.randint(2, 3))
        ending = "; halt\n" if scope.may_be_left_suspended else "\n"
        return "[\n" + "||\n".join(branch + ending for branch in branches) + "]"

    def present(self, scope: Scope, size: int) -> str:
        first, second = (self.statement(scope, part) for part in self.split(size, 2))
        test = f"[{self.presence(scope)}]"
        clauses = self.random.choice(
            [
                f"{test} then\n{first}\nelse\n{second}",
                f"{test} then\n{first}",
                f"{test} else\n{first}",
                f"case {test} do\n{first}\ncase [{self.presence(scope)}] do\n{second}",
            ]
        )
        return f"present {clauses}\nend present"

    def test(self, scope: Scope, size: int) -> str:
        first, second = (self.statement(scope, part) for part in self.split(size, 2))
        middle = f"elsif {self.condition(scope)} then" if self.chance(0.3) else "else"
        return f"if {self.condition(scope)} then\n{first}\n{middle}\n{second}\nend if"

    def loop(self, scope: Scope, size: int) -> str:
        if self.chance(0.4):
            name = self.fresh("S")
            body = self.statement(replace(scope, pure=(*scope.pure, name)), size)
            return f"loop signal {name} in\n{self.delayed(scope, body)}\nend signal end loop"
        return f"loop\n{self.delayed(scope, self.statement(scope, size))}\nend loop"

    def repeat(self, scope: Scope, size: int) -> str:
        head = f"{self.random.choice(['', 'positive '])}repeat {self.count(scope)} times"
        return f"{head}\n{self.delayed(scope, self.statement(scope, size))}\nend repeat"

    def channel(self, scope: Scope) -> str:
        value = self.integer(replace(scope, reads_emissions=False))
        initial = "" if self.chance(self.carelessness) else f" := {value}"
        single = self.chance(0.1 + self.carelessness)
        return f"{initial} : {'integer' if single else 'combine integer with +'}"

    def signal(self, scope: Scope, size: int) -> str:
        name = self.fresh("S")
        if self.chance(0.6 * self.data):
            body = self.statement(replace(scope, valued=(*scope.valued, name)), size)
            return f"signal {name}{self.channel(scope)} in\n{body}\nend signal"
        body = self.statement(replace(scope, pure=(*scope.pure, name)), size)
        return f"signal {name} in\n{body}\nend signal"

    def variable(self, scope: Scope, size: int) -> str:
        name = self.fresh("x")
        initial = "" if self.chance(self.carelessness) else f" := {self.integer(scope)}"
        body = self.statement(replace(scope, variables=(*scope.variables, name)), size)
        return f"var {name}{initial} : integer in\n{body}\nend var"

    def trap(self, scope: Scope, size: int) -> str:
        count = 1 if scope.may_be_left_suspended else self.random.choice([1, 1, 2])
        names = [self.fresh("T") for _ in range(count)]
        valued = [name for name in names if self.chance(0.4 * self.data)]
        inner = replace(
            scope,
            traps=(*scope.traps, *names),
            valued_traps=(*scope.valued_traps, *valued),
            may_be_left=True,
        )
        declarations = ", ".join(name + self.channel(scope) * (name in valued) for name in names)
        text = f"trap {declarations} in\n{self.statement(inner, size - size // 4)}\n"
        for index, name in enumerate(names):
            if self.chance(0.5):
                outer = replace(
                    scope,
                    variables=scope.variables if index == 0 else (),
                    handled_traps=(name,) if name in valued else (),
                )
                test = name
                if len(names) > 1 and self.chance(0.3):
                    test += self.random.choice([" and ", " and not ", " or "]) + names[1 - index]
                text += f"handle {test} do\n{self.statement(outer, size // 4)}\n"
        return text + "end trap"

    def abort(self, scope: Scope, size: int) -> str:
        head = keyword = self.random.choice(["abort", "weak abort"] * 3 + ["await"])
        if head != "await":
            inner = replace(scope, may_be_left=scope.may_be_left or head == "weak abort")
            head, keyword = f"{head}\n{self.statement(inner, size - size // 3)}\nwhen", "abort"
        roll = self.random.random()
        if roll < 0.5 and keyword == "abort":
            return f"{head} {self.delay(scope)}"
        cases = [
            f"{self.delay(scope)} do\n{self.statement(scope, size // 4)}\n"
            for _ in range(1 if roll < 0.75 else self.random.randint(2, 3))
        ]
        prefix = "case " if len(cases) > 1 else ""
        return f"{head} {''.join(prefix + case for case in cases)}end {keyword}"

    def suspend(self, scope: Scope, size: int) -> str:
        delay = self.delay(scope)
        # v5 expands a counted suspension into a trap of its own.
        is_counted = not delay.startswith(("[", "immediate"))
        inner = replace(
            scope,
            may_be_left_suspended=scope.may_be_left_suspended or scope.may_be_left or is_counted,
        )
        return f"suspend\n{self.statement(inner, size)}\nwhen {delay}"

    def every(self, scope: Scope, size: int) -> str:
        body = self.statement(scope, size)
        if self.chance(0.5):
            return f"every {self.delay(scope)} do\n{body}\nend every"
        return f"loop\n{body}\neach {self.delay(scope)}"

    def old_spelling(self, scope: Scope, size: int) -> str:
        head = f"do\n{self.statement(scope, size)}\n"
        if self.chance(0.5):
            return f"{head}upto {self.delay(scope)}"
        return f"{head}watching {self.delay(scope)} timeout {self.leaf(scope)} end timeout"

    def run(self, scope: Scope, size: int) -> str:
        name = self.fresh("M")
        inner = Scope(
            may_be_left=scope.may_be_left, may_be_left_suspended=scope.may_be_left_suspended
        )
        body = self.statement(inner, size)
        self.submodules.append((name, body))
        renamings = ", ".join(f"{self.recent(scope.pure)} / {formal}" for formal in "AZW")
        return f"run {name} [signal {renamings}]"
