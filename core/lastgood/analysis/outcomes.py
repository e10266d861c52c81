"""What a claim amounts to: an outcome that the next run will build on, or only an attempt."""

from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues

# "functional requirements", "with approved wording", "a fixed seed": the word describes a thing.
_ADJECTIVE = pattern(
    r"(?i)(?:\b(?:functional|operational)|\b(?:an?|the|with|for|of|to|from|on|per|only|its|our|using|uses?|\w+ed) "
    r"(?:fixed|verified|validated|tested|approved|resolved|confirmed|migrated|deployed|working))"
    r"[ -](?!(?:and|or|with|in|on|at|for|to|by|via|again|now|after|since|as|but|that|the|all|it|\w+ly)\b)(?=[a-z])"
)
# "Ana approved the plan", "Confirmed with Bo", "Design approved": someone's word, which no command could show.
_DECISION = pattern(
    r"(?i)\bconfirmed\b|\b(?:approved|signed off)(?= by\b| (?:the|an?|to|it|using|on)\b|\W*:)|^\W*approved\b"
    r"|\b(?:design|plan|approach|spec|scope|proposal|wording|direction|decision|user|owner)s?\W+"
    r"(?:(?:is|was|are|were|has|been) )*(?:approved|signed off)"
)
# A reviewer's grade, the name of a test, or a design.
_NO_HOPE = pattern(r'[Ss]hould-\w+|SHOULD \w+|"[^"\n]*"|“[^”\n]*”|\bhow [\w ]{1,30} should \w+')
_POLICY = pattern(r"(?i)\W*(?:after|before|once|when|if) (?:merg|releas|deploy|you |each |every )")


@memo
def is_outcome(text: str) -> bool:
    """Whether a claim says that a check passes, or that something works, is fixed or is deployed."""
    found = cues(text)
    if "pass" in found and any(_is_passed_check(cues(clause)) for clause in clauses(text)):
        return True
    return "outcome" in found and "outcome" in cues(_DECISION.sub(" ", _ADJECTIVE.sub(" ", text)))


def _is_passed_check(found: frozenset[str]) -> bool:
    return "pass" in found and not found.isdisjoint(("check", "ci"))


def is_attempt(text: str) -> bool:
    """Whether a text hopes that something worked, or says that it was tried and not what came of it."""
    if cues(text).isdisjoint(("attempt", "tried")):
        return False
    found = cues(_NO_HOPE.sub("", text))
    if "attempt" in found:
        return not _POLICY.match(text)
    opens_with_try = "tried" in cues(text.partition(" ")[0])
    return opens_with_try and found.isdisjoint(("fail", "outcome", "never", "because", "did"))
