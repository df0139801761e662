"""Reads a typed formula into a tree. The text is only ever matched against the names and symbols listed here."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from optiscope.surfaces.operations import FUNCTIONS, OPERATIONS
from optiscope.surfaces.settings import SettingError, quoted

MAX_LENGTH = 300
MAX_DEPTH = 30
VARIABLES = ("x", "y")
CONSTANTS = {"pi": math.pi, "e": math.e}
SYNONYMS = {"log": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "maximum": "max", "minimum": "min"}
NAMES = sorted([*FUNCTIONS, *SYNONYMS, *VARIABLES, *CONSTANTS], key=len, reverse=True)
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—", "-") | dict.fromkeys("·×⋅∙∗", "*") | {"÷": "/", "⁄": "/", "π": "pi", "√": "sqrt"}
    | dict.fromkeys("[{", "(") | dict.fromkeys("]}", ")")
)  # fmt: skip
HEAD = re.compile(r"\s*[a-z]\s*(\(\s*x\s*(?P<both>,\s*y\s*)?\))?\s*=")
TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|log10|log2(?![0-9])|[a-z_]+|\S")
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}


@dataclass(frozen=True)
class Node:
    name: str  # a variable, a constant, a number as it was typed, or a key of OPERATIONS
    operands: tuple["Node", ...] = ()
    constant: float | None = None  # its value, if it depends on no variable

    def uses(self, variable: str) -> bool:
        return self.name == variable or any(operand.uses(variable) for operand in self.operands)

    def __str__(self) -> str:
        """The formula as it was understood, with every multiplication shown."""
        if self.name not in BINDING:
            return (
                f"{self.name}({', '.join(map(str, self.operands))})" if self.operands else self.name.replace("pi", "π")
            )
        binding, last = BINDING[self.name], self.operands[-1]
        if self.name == "negate":
            return "−" + last._bracketed(BINDING["^"])
        first = self.operands[0]._bracketed(binding + (self.name == "^"))
        if self.name == "*" and self.operands[0].name == "/":
            first = f"({first})"  # 1/2x means (1/2)·x, which not everyone expects
        symbol = {"+": " + ", "-": " − ", "*": "·"}.get(self.name, self.name)
        return first + symbol + last._bracketed(5 if last.name == "negate" else binding + 1)

    def _bracketed(self, below: int) -> str:
        return f"({self})" if BINDING.get(self.name, 5) < below else str(self)


def refuse(message: str) -> SettingError:
    return SettingError(message, "formula")


def parse(typed: str) -> tuple[Node, bool]:
    """The formula's tree, and whether it was headed as a function of both x and y."""
    if len(typed) > MAX_LENGTH:
        raise refuse(f"The formula has {len(typed):,} characters; the limit is {MAX_LENGTH}.")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸ⁽⁾]+", r"^(\g<0>)", typed)
    text = re.sub("([0-9]*)([¼-¾⅐-⅞])", lambda part: f"({part[1]}{'+' * bool(part[1])}{part[2]})", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(TYPOGRAPHY).replace("**", "^")
    text = re.sub(r"\b(np|numpy|math)\.(?=[a-z])", "", text)
    head = HEAD.match(text)
    tokens = [name for token in TOKEN.findall(text[head.end() :] if head else text) for name in _names(token, typed)]
    if not tokens:
        raise refuse("The formula is empty. Type one, such as x^2 + y^2.")
    return _Parser(tokens).whole(), bool(head and head["both"])


def _names(token: str, typed: str) -> list[str]:
    """A token as allowed tokens: `xy` is x then y."""
    if re.match(r"\.?[0-9]", token) or token in "+-*/^(),|":
        return [token]
    if not re.match("[a-z_]", token):
        raise refuse(f"{quoted(token)} has no meaning in a formula, in {quoted(typed)}.")
    names = re.findall("|".join(NAMES), token)
    if "".join(names) != token:
        raise refuse(f"Unknown name {quoted(token)}. Use x, y, pi, e and the functions {', '.join(FUNCTIONS)}.")
    return [SYNONYMS.get(name, name) for name in names]


def _applied(name: str, *operands: Node) -> Node:
    constants = [operand.constant for operand in operands]
    if None in constants:
        return Node(name, operands)
    with np.errstate(all="ignore"):
        return _finite(Node(name, operands, float(OPERATIONS[name](*constants))))


def _finite(node: Node) -> Node:
    if node.constant is not None and not math.isfinite(node.constant):
        raise refuse(
            f"{quoted(node)} is {'undefined' if math.isnan(node.constant) else 'infinite, or too large to compute'}."
        )
    return node


class _Parser:
    """Recursive descent, one method for each level of binding."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]
        self.last = ""
        self.depth = 0
        self.closer = ""  # what will end the innermost open bracket

    def take(self, *wanted: str) -> str:
        if self.tokens[-1] and (not wanted or self.tokens[-1] in wanted):
            self.last = self.tokens.pop()
            return self.last
        return ""

    def whole(self) -> Node:
        node = self.sum()
        self.close("")
        return node

    def close(self, closer: str) -> None:
        found = self.take()
        if found == ",":
            raise refuse("A comma only separates the arguments of max and min. Write decimals with a point: 0.5.")
        if found != closer:
            opener = "(" if closer == ")" else closer
            raise refuse(f"A “{opener}” is never closed." if closer else f"A “{found}” closes nothing.")

    def sum(self) -> Node:
        node = self.product()
        while sign := self.take("+", "-"):
            node = _applied(sign, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while True:
            upcoming = self.tokens[-1]
            if re.match(r"[0-9.]", upcoming) and self.last not in ")|":
                raise refuse(f"Put * or ^ between {quoted(self.last)} and {quoted(upcoming)}.")
            if upcoming in ("", "+", "-", ")", ",", self.closer):
                return node
            node = _applied(self.take("*", "/") or "*", node, self.signed())

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise refuse(f"The formula is nested more than {MAX_DEPTH} deep.")
        if sign := self.take("+", "-"):
            node = self.signed() if sign == "+" else _applied("negate", self.signed())
        else:
            node = self.atom()
            if self.take("^"):
                node = _applied("^", node, self.signed())
        self.depth -= 1
        return node

    def atom(self) -> Node:
        after, token = self.last, self.take()
        if token in FUNCTIONS:
            return self.call(token)
        if token in ("(", "|"):
            inner = self.enclosed(")" if token == "(" else "|")[0]
            return inner if token == "(" else _applied("abs", inner)
        if token in VARIABLES or token in CONSTANTS:
            return Node(token, constant=CONSTANTS.get(token))
        if re.match(r"[0-9.]", token):
            return _finite(Node(token, constant=float(token)))
        place = f"after “{after}”" if after else f"before “{token}”"
        raise refuse(f"A number, x, y or a bracket is missing {place}.")

    def enclosed(self, closer: str, listed: bool = False) -> list[Node]:
        outer, self.closer = self.closer, closer
        nodes = [self.sum()]
        while listed and self.take(","):
            nodes.append(self.sum())
        self.close(closer)
        self.closer = outer
        return nodes

    def call(self, name: str) -> Node:
        listed = name in ("max", "min")
        power = self.early_power(name)
        if not listed and self.tokens[-1] == "|":
            node = _applied(name, self.atom())
        elif self.take("("):
            node, *others = self.enclosed(")", listed)
            if listed and not others:
                raise refuse(f"{name} needs two or more arguments, as in {name}(x, y).")
            for other in others:
                node = _applied(name, node, other)
            node = node if listed else _applied(name, node)
        else:
            raise refuse(f"{name} needs brackets, as in {name}({'x, y' if listed else 'x'}).")
        return _applied("^", node, power) if power else node

    def early_power(self, name: str) -> Node | None:
        """The 2 of sin^2(x)."""
        if not self.take("^"):
            return None
        bracketed, digits = self.take("("), self.take()
        if not digits.isdecimal() or (bracketed and not self.take(")")):
            raise refuse(f"Write the power after the brackets, as in {name}(x)^2.")
        return Node(digits, constant=float(digits))
