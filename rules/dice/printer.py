"""Format a syntax tree as notation that parses back to the same tree."""

from rules.dice.nodes import (
    Chain,
    Clamp,
    Comparison,
    Condition,
    CountSuccesses,
    Dice,
    Explode,
    Expr,
    FunctionCall,
    Keep,
    Labelled,
    Name,
    Negation,
    Number,
    Operator,
    Reroll,
    RollLine,
    strip_labels,
)

# Logged rolls are replayed from their notation and draws. Increment this if a change could make the
# same notation and draws produce a different total.
NOTATION_VERSION = 1


class NotationPrinter:
    """Formats canonical notation. Subclasses can override how dice, labels and symbols appear."""

    include_labels = True

    def format_expression(self, expr: Expr) -> str:
        # Test the most common node types first: `isinstance` is faster than `match`.
        if isinstance(expr, Dice):
            return self.format_dice(expr)
        if isinstance(expr, Number):
            return str(expr.value)
        if isinstance(expr, Chain):
            return self._format_chain(expr)
        match expr:
            case Name():
                return expr.name
            case Labelled():
                return self._format_labelled_node(expr)
            case Negation():
                return "-" + self._format_subexpression(
                    expr.operand, isinstance(expr.operand, Chain)
                )
            case FunctionCall():
                return f"{expr.function}({', '.join(map(self.format_expression, expr.arguments))})"
            case Comparison():
                left = self._format_subexpression(
                    expr.left, find_ambiguous_comparison(expr) is not None
                )
                relation = self.format_symbol(expr.relation)
                return f"{left} {relation} {self.format_expression(expr.right)}"

    def format_dice(self, dice: Dice) -> str:
        sides = "F" if dice.fudge else self._format_size(dice.sides)
        text = f"{self._format_size(dice.count)}d{sides}"
        return text + "".join(map(_format_operator, dice.operators)) if dice.operators else text

    def format_label(self, label: str) -> str:
        return f"[{label}]"

    def format_symbol(self, symbol: str) -> str:
        return symbol

    def _format_size(self, size: int | Expr) -> str:
        return str(size) if isinstance(size, int) else f"({self.format_expression(size)})"

    def _format_labelled_node(self, expr: Labelled) -> str:
        if not self.include_labels:
            return self.format_expression(expr.operand)
        is_compound = isinstance(expr.operand, Chain | Labelled)
        return self._format_subexpression(expr.operand, is_compound) + self.format_label(expr.label)

    def format_operation(self, symbol: str, operand: Expr, chain: Chain) -> str:
        return f" {self.format_symbol(symbol)} {self._format_operand(operand, chain)}"

    def _format_chain(self, chain: Chain) -> str:
        text = self._format_operand(chain.first, chain)
        for symbol, operand in chain.rest:
            text += self.format_operation(symbol, operand, chain)
        return text

    def _format_operand(self, operand: Expr, chain: Chain) -> str:
        displayed_operand = operand if self.include_labels else strip_labels(operand)
        needs_parentheses = isinstance(displayed_operand, Chain) and (
            displayed_operand.is_sum or not chain.is_sum
        )
        return self._format_subexpression(displayed_operand, needs_parentheses)

    def _format_subexpression(self, expr: Expr, needs_parentheses: bool) -> str:
        return (
            f"({self.format_expression(expr)})"
            if needs_parentheses
            else self.format_expression(expr)
        )


class _UnlabelledPrinter(NotationPrinter):
    include_labels = False


def format_notation(expr: Expr, *, include_labels: bool = True) -> str:
    return (NotationPrinter() if include_labels else _UnlabelledPrinter()).format_expression(expr)


def format_line_notation(line: RollLine) -> str:
    return "; ".join(
        (f"{statement.repeat_count}#" if statement.repeat_count > 1 else "")
        + _format_with_label(statement.expr, statement.label)
        for statement in line.statements
    )


def _format_with_label(expr: Expr, label: str) -> str:
    text = format_notation(expr)
    if not label:
        return text
    # After a bare number, # would parse as a repeat count.
    return f"({text}) # {label}" if text.isdigit() else f"{text} # {label}"


def find_ambiguous_comparison(comparison: Comparison) -> tuple[Dice, Condition] | None:
    """Return the dice and condition if other bots would count successes for `comparison`."""
    dice, target = strip_labels(comparison.left), strip_labels(comparison.right)
    if not isinstance(dice, Dice) or not isinstance(target, Number) or target.value < 0:
        return None
    if any(isinstance(operator, CountSuccesses) for operator in dice.operators):
        return None
    if isinstance(dice.count, int) and dice.count_kept_dice(dice.count) <= 1:
        return None
    if isinstance(dice.sides, int) and target.value not in dice.get_faces(dice.sides):
        return None
    return dice, Condition(comparison.relation, target.value)


def _format_operator(operator: Operator) -> str:
    match operator:
        case Keep():
            return f"{operator.kind}{operator.count}"
        case Clamp():
            return f"{operator.kind}{operator.limit}"
        case Reroll():
            return ("ro" if operator.once else "rr") + _format_condition(operator.condition, "=")
        case Explode():
            keyword = "!o" if operator.once else "!!" if operator.compound else "!"
            return (
                keyword + _format_condition(operator.condition, "=")
                if operator.condition
                else keyword
            )
        case CountSuccesses():
            failure = "f" + _format_condition(operator.failure, "<=") if operator.failure else ""
            return "t" + _format_condition(operator.success, ">=") + failure


def _format_condition(condition: Condition, implied_relation: str) -> str:
    return (
        f"{'' if condition.relation == implied_relation else condition.relation}{condition.number}"
    )
