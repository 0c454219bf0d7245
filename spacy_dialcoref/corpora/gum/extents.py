"""GUM's mentions as CODI-CRAC would have marked them: their extent, and which do not refer."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from ...dialogue import Dialogue, Mention, opening_order
from .syntax import Syntax, is_name

CLAUSE = "clause"

_QUANTIFIERS = frozenset(
    {"all", "each", "every", "most", "no", "none", "nobody", "nothing", "nowhere"}
    | {"everybody", "everyone", "everything", "whatever"}
)
_QUESTION_WORDS = frozenset({"what", "who", "whom", "where"})
_IDIOMS = frozenset(
    {("of", "course"), ("in", "fact"), ("for", "example"), ("for", "instance"), ("in", "turn")}
    | {("in", "particular"), ("in", "mind"), ("in", "touch"), ("into", "account")}
)


@dataclass(eq=False)
class Markable:
    """entity: GUM's id, or None outside GUM's chains.

    kind: None if it refers; else `CLAUSE`, or CODI-CRAC's `SemType` for a non-referring one.
    original: the mention as GUM has it, by which bridges name it.
    """

    span: Mention
    head: int
    entity: str | None = None
    kind: str | None = None
    link: str | None = None
    original: Mention | None = None
    conjuncts: list[Markable] = field(default_factory=list)


def find_markables(dialogue: Dialogue, syntax: Syntax) -> list[Markable]:
    """In opening order, with no span twice."""
    markables = []
    for entity in dialogue.entities:
        chain = [
            Markable(
                syntax.trim(Mention(mention.start, mention.end)),
                syntax.head(mention),
                entity.id,
                CLAUSE if syntax.is_clause(mention) else None,
                dict(mention.attributes).get("link"),
                mention,
            )
            for mention in entity.mentions
        ]
        for index, markable in enumerate(chain):
            markable.kind = markable.kind or _kind(chain, index, syntax)
        markables += chain
    markables += _join_appositions(markables, syntax)
    markables += _coordinate(markables, syntax)
    markables += _unmarked(markables, syntax)
    _detach_you_know(markables, syntax)
    # A clause never becomes a mention, so it may share its span with one.
    unique = {(m.span, m.kind == CLAUSE): m for m in reversed(markables)}
    return sorted(unique.values(), key=lambda markable: opening_order(markable.span))


def _kind(chain: list[Markable], index: int, syntax: Syntax) -> str | None:
    markable = chain[index]
    head, first = markable.head, markable.span.start
    relation = syntax.words[head].relation
    # "They made it hard to leave": GUM links the pronoun to the clause that follows.
    extraposed = markable.link == "cata" and [m.kind for m in chain[index + 1 :][:1]] == [CLAUSE]
    if syntax.lower(head) == "it" and (relation == "expl" or extraposed):
        return "expletive"
    # A first mention carries the type of the link that points at it.
    if index and markable.link == "pred":
        return "predicate"
    if syntax.lower(head).endswith(("self", "selves")) and relation == "nmod:unmarked":
        return "predicate"
    if len(chain) > 1:
        return None
    # GUM leaves a negated, modal or questioned predicate unlinked.
    is_object = any(not first <= i < markable.span.end for i in syntax.children(head, "case"))
    if syntax.children(head, "cop") and not is_object and syntax.words[head].upos == "NOUN":
        return "predicate"
    is_question = markable.span.end - first == 1 and syntax.lower(first) in _QUESTION_WORDS
    return "quantifier" if is_question or syntax.lower(first) in _QUANTIFIERS else None


def _join_appositions(markables: list[Markable], syntax: Syntax) -> list[Markable]:
    """[my friend] , [Ines] becomes one mention, in which the description is a predicate."""
    predicates = []
    for first, second in pairwise(markables):
        if first.entity != second.entity or CLAUSE in (first.kind, second.kind):
            continue
        gap = range(first.span.end, second.span.start)
        if (
            first.kind is not None
            or syntax.words[second.head].relation != "appos"
            or syntax.parents[second.head] != first.head
            or first.span.end > second.span.start
            or not all(map(syntax.is_punctuation, gap))
        ):
            continue
        whole = Mention(first.span.start, syntax.close_bracket(first.span.start, second.span.end))
        if any(_crosses(whole, other.span) for other in markables if other.kind != CLAUSE):
            continue
        names = [syntax.words[part.head].upos == "PROPN" for part in (first, second)]
        described = first if names == [False, True] else second
        predicates.append(Markable(described.span, described.head, kind="predicate"))
        first.span = second.span = whole
        second.kind = None
    return predicates


def _coordinate(markables: list[Markable], syntax: Syntax) -> list[Markable]:
    """GUM marks a coordination only if it is mentioned again; CODI-CRAC marks every one."""
    nominals = [markable for markable in markables if markable.kind != CLAUSE]
    by_head: dict[int, list[Markable]] = defaultdict(list)
    for markable in sorted(nominals, key=lambda markable: opening_order(markable.span)):
        by_head[markable.head].append(markable)
    added: list[Markable] = []
    for head, candidates in by_head.items():
        later = [
            by_head[i][0]
            for i in syntax.children(head, "conj")
            if i in by_head and not syntax.heads_clause(i) and not _has_preposition(i, syntax)
        ]
        firsts = [m for m in candidates if later and m.span.end <= later[0].span.start]
        if not firsts:
            continue
        conjuncts = [firsts[0], *later]
        span = Mention(firsts[0].span.start, syntax.close_bracket(head, later[-1].span.end))
        if candidates[0].span.end > later[0].span.start:
            if not is_name(candidates[0].original):
                candidates[0].kind, candidates[0].conjuncts = "coordination", conjuncts
        elif not any(_crosses(span, other.span) for other in (*nominals, *added)):
            added.append(Markable(span, head, kind="coordination"))
    return added


def _has_preposition(token: int, syntax: Syntax) -> bool:
    return any(child < token for child in syntax.children(token, "case"))


def _crosses(one: Mention, other: Mention) -> bool:
    first, second = sorted((one, other))
    return first.start < second.start < first.end < second.end


def _unmarked(markables: list[Markable], syntax: Syntax) -> list[Markable]:
    """Single words that GUM passes over."""
    heads = {markable.head for markable in markables if markable.kind != CLAUSE}
    added = []
    for token, word in enumerate(syntax.words):
        lower, parent = syntax.lower(token), syntax.parents[token]
        is_relative = parent >= 0 and syntax.words[parent].relation.endswith(":relcl")
        is_modified = word.relation == "det" or syntax.children(token, "acl:relcl", "advcl:relcl")
        if token in heads:
            continue
        if word.xpos == "EX" or (lower == "it" and word.upos == "PRON"):
            kind = "expletive"
        elif lower in _QUESTION_WORDS and not is_relative and not is_modified:
            kind = "quantifier"
        elif token and (syntax.lower(token - 1), lower) in _IDIOMS:
            kind = "idiom"
        elif _is_you_know(token, syntax):
            kind = None
        else:
            continue
        added.append(Markable(Mention(token, token + 1), token, kind=kind))
    return added


def _is_you_know(token: int, syntax: Syntax) -> bool:
    verb = token + 1
    return (
        syntax.lower(token) == "you"
        and syntax.parents[token] == verb
        and syntax.lower(verb) == "know"
        and syntax.words[verb].relation in ("parataxis", "discourse")
        and not syntax.children(verb, "obj", "ccomp", "aux", "obl")
    )


def _detach_you_know(markables: list[Markable], syntax: Syntax) -> None:
    """In CODI-CRAC's meetings, the "you" of the filler is a mention of nobody else."""
    for markable in markables:
        if _is_you_know(markable.head, syntax):
            markable.entity = None
