"""Replace the names in a syntax tree with values or expressions."""

from collections.abc import Callable, Mapping

from rules.dice.arithmetic import check_value_range
from rules.dice.nodes import (
    Chain,
    Comparison,
    Dice,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
    RollLine,
    RollStatement,
    collect_names,
    negate_expression,
)

NodeReplacer = Callable[[Expr], Expr | None]


def rewrite_tree(expr: Expr, replace_node: NodeReplacer) -> Expr:
    """Rebuild `expr` top-down, replacing each node for which `replace_node` returns a node."""
    replacement = replace_node(expr)
    if replacement is not None:
        return replacement
    match expr:
        case Chain():
            first = rewrite_tree(expr.first, replace_node)
            return Chain(
                first,
                tuple([(symbol, rewrite_tree(child, replace_node)) for symbol, child in expr.rest]),
            )
        case Dice() if not (isinstance(expr.count, int) and isinstance(expr.sides, int)):
            count, sides = (
                size if isinstance(size, int) else rewrite_tree(size, replace_node)
                for size in (expr.count, expr.sides)
            )
            return Dice(count, sides, expr.operators, expr.fudge)
        case Labelled():
            return Labelled(rewrite_tree(expr.operand, replace_node), expr.label)
        case Negation():
            return negate_expression(rewrite_tree(expr.operand, replace_node))
        case FunctionCall():
            return FunctionCall(
                expr.function,
                tuple([rewrite_tree(child, replace_node) for child in expr.arguments]),
            )
        case Comparison():
            return Comparison(
                rewrite_tree(expr.left, replace_node),
                expr.relation,
                rewrite_tree(expr.right, replace_node),
            )
    return expr


def bind_names(expr: Expr, get_value: Callable[[str], int | Expr]) -> Expr:
    """Replace each name in `expr` with its number or bound expression, labelled with the name."""

    def replace_name(node: Expr) -> Expr | None:
        if not isinstance(node, Name):
            return None
        value = get_value(node.name)
        operand = Number(int(check_value_range(value))) if isinstance(value, int) else value
        return Labelled(operand, node.name)

    return rewrite_tree(expr, replace_name)


def bind_line(line: RollLine, get_value: Callable[[str], int | Expr]) -> RollLine:
    if not any(collect_names(statement.expr) for statement in line.statements):
        return line
    return RollLine(
        tuple(
            RollStatement(
                bind_names(statement.expr, get_value), statement.repeat_count, statement.label
            )
            for statement in line.statements
        )
    )


def substitute_names(expr: Expr, replacements: Mapping[str, Expr]) -> Expr:
    """Replace names in `expr` with `replacements`, preserving each one's standalone value."""

    def replace_name(node: Expr) -> Expr | None:
        if isinstance(node, FunctionCall) and node.is_rounding:
            return rewrite_tree(node, replace_name_in_exact_mode)
        return replacements.get(node.name) if isinstance(node, Name) else None

    def replace_name_in_exact_mode(node: Expr) -> Expr | None:
        if isinstance(node, Name) and node.name in replacements:
            return rewrite_tree(replacements[node.name], _add_explicit_floor)
        return None

    return rewrite_tree(expr, replace_name)


def _add_explicit_floor(node: Expr) -> Expr | None:
    """Wrap each division in floor(), because division is exact inside floor or ceil."""
    if isinstance(node, FunctionCall) and node.is_rounding:
        return node
    if not isinstance(node, Chain) or node.is_sum:
        return None
    product = rewrite_tree(node.first, _add_explicit_floor)
    for symbol, operand in node.rest:
        product = Chain(product, ((symbol, rewrite_tree(operand, _add_explicit_floor)),))
        if symbol == "/":
            product = FunctionCall("floor", (product,))
    return product
