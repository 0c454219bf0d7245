"""The best one-to-one assignment of rows to columns, given the weights of the pairs that matter."""

from collections.abc import Iterator, Sequence

Weights = dict[int, dict[int, float]]


def best_total(weights: Weights) -> float:
    """The weight of the best assignment.

    A long meeting has tens of thousands of clusters but few that overlap, so each group of
    connected rows is solved alone.
    """
    total = 0.0
    for rows in _connected_rows(weights):
        columns = list({column: None for row in rows for column in weights[row]})
        if len(rows) == 1 or len(columns) == 1:
            total += max(max(weights[row].values()) for row in rows)
        else:
            total += sum(weights[row][column] for row, column in assign(weights, rows, columns))
    return total


def assign(weights: Weights, rows: Sequence[int], columns: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs of the best assignment. Ties fall as they do in SciPy, for this order."""
    if (pairs := _uncontested(weights, rows)) is not None:
        return pairs
    # Importing these takes longer than scoring a corpus, so it waits until they are needed.
    import numpy
    from scipy.optimize import linear_sum_assignment

    place = {column: index for index, column in enumerate(columns)}
    costs = numpy.zeros((len(rows), len(columns)))
    for index, row in enumerate(rows):
        for column, weight in weights.get(row, {}).items():
            costs[index, place[column]] = -weight
    chosen = ((rows[i], columns[j]) for i, j in zip(*linear_sum_assignment(costs), strict=True))
    return [(row, column) for row, column in chosen if column in weights.get(row, ())]


def _uncontested(weights: Weights, rows: Sequence[int]) -> list[tuple[int, int]] | None:
    """Each row with its one best column, if no two rows want the same."""
    taken: dict[int, int] = {}
    for row in filter(weights.get, rows):
        best = max(weights[row].values())
        column, *ties = (column for column, weight in weights[row].items() if weight == best)
        if ties or not best or taken.setdefault(column, row) != row:
            return None
    return [(row, column) for column, row in taken.items()]


def _connected_rows(weights: Weights) -> Iterator[list[int]]:
    rows_of: dict[int, list[int]] = {}
    for row, columns in weights.items():
        for column in columns:
            rows_of.setdefault(column, []).append(row)
    seen = set()
    for first in weights:
        if first in seen or not weights[first]:
            continue
        seen.add(first)
        group = [first]
        for row in group:  # The list grows as neighbours are found.
            for column in weights[row]:
                neighbours = [other for other in rows_of.pop(column, ()) if other not in seen]
                seen.update(neighbours)
                group += neighbours
        yield group
