"""What a claim amounts to: an outcome that the next run will build on, or only an attempt."""

from lastgood.analysis.statement import LONG_CLAUSE
from lastgood.memo import memo
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.cues import clauses, cues
from lastgood.vocabulary.openings import Opening, opening

_PARTICIPLES = "fixed|verified|validated|tested|approved|resolved|confirmed|migrated|deployed|working"
_NOT_A_NOUN = (
    r"(?!(?:and|or|with|in|on|at|for|to|by|via|again|now|after|since|as|but|that|the|all|it|\w+ly)\b)"
)
# "functional requirements", "with approved wording", "Zod-validated": the word describes a thing.
_ADJECTIVE = pattern(
    rf"(?i)(?:\b(?:functional|operational)"
    rf"|\b(?:an?|the|with|for|of|to|from|on|per|only|its|our|using|uses?|\w+ed) (?:{_PARTICIPLES}))"
    rf"[ -]{_NOT_A_NOUN}(?=[a-z])|(?<=\w)(?<!\bre)-(?:{_PARTICIPLES})\b"
)
# Someone's word, which no command could show. Only "the release is approved" is an outcome.
_DECISION = pattern(
    r"(?i)\bconfirmed\b(?!.{0,40}\b(?:fix|bug|gone)\b)"
    r"|\b(?:approved|signed off)(?= by\b| (?:the|an?|to|it|using|on)\b|\W*:)|(?:^|[:(—|])\W*approved\b"
    r"|\b(?:design|plan|approach|spec|scope|proposal|wording|direction|decision|user|owner)s?\W+"
    r"(?:(?:is|was|are|were|has|been) )*(?:approved|signed off)"
    r"|\bresolved (?:\w+ ){0,2}(?:question|conflict|comment|finding|thread)"
    r"|(?:(?:question|conflict|comment|finding|thread|task)s?|issues (?:\w+ )?and) (?:\w+ )?resolved"
    r"|\bproduction.ready"
)
# A change of tools, a condition, or a check that says how it was made or what it showed.
_NO_BARE_OUTCOME = pattern(
    r"(?i)^\W*migrated (?:from|to)\b|\b(?:until|unless|once|if)\b[^,]*"
    r"|\b(?:verified|validated|tested)(?: (?:by|via|with|using|against)\b|[^:]{0,30}:(?=[* ]*\w+ \w+ \w))"
)
_BEYOND_TESTS = pattern(
    r"(?i)\b(?:deploy|migrat|backfill|approv|signed off|publish|prod(?:uction)?\b|staging|data\b)"
)
_SUCCEEDED = pattern(r" (?:successfully|succeeded)\W*$")
_QUOTED = pattern(r'"[^"\n]*"|“[^”\n]*”')
_TALLY = pattern(r"[^:]{1,30}:[* ]*\d")  # "Bugs fixed: 5"
# A reviewer's grade, a demand or a design.
_NO_HOPE = pattern(
    r"[Ss]hould-\w+|SHOULD \w+|should (?:be )?fix(?:ed)?(?:\)| soon| later| before)|\bhow [\w ]{1,30} should \w+"
)
_EXPECTATION = pattern(  # "Sent the request, it should go through"
    r"(?:[,;.(—–]| -| so| and) ?(?:(?:[Ii]t|[Tt]his|[Tt]hat|[Tt]hey|which) )?(?:[Ss]hould|will (?:probably|likely)) \w"
)
_POLICY = pattern(r"(?i)\W*(?:after|before|once|when|if) (?:merg|releas|deploy|you |each |every )")


@memo
def is_outcome(text: str) -> bool:
    """Whether a claim says that something works, is fixed or is deployed."""
    if "pass" in cues(text) and _SUCCEEDED.search(text):
        return True
    if "outcome" not in cues(text) or _TALLY.match(text):
        return False
    stated = (clause for clause in clauses(_QUOTED.sub("", text)) if len(clause) < LONG_CLAUSE)
    return any("outcome" in cues(_without_other_senses(clause)) for clause in stated)


def _without_other_senses(clause: str) -> str:
    """A clause without the words of an outcome that are an adjective, a decision or a condition there."""
    follows_a_word = contains(clause.partition(" ")[2], _PARTICIPLES.split("|"))
    if follows_a_word or contains(clause, ("functional", "operational", "-")):
        clause = _ADJECTIVE.sub(" ", clause)
    if contains(clause, ("confirmed", "approved", "signed off", "resolved", "ready")):
        clause = _DECISION.sub(" ", clause)
    return _NO_BARE_OUTCOME.sub(" ", clause)


def is_beyond_tests(text: str) -> bool:
    """Whether a claim is about something other than the code."""
    return bool(_BEYOND_TESTS.search(text))


def is_attempt(text: str) -> bool:
    """Whether a text hopes that something worked, or says that it was tried and not what came of it."""
    if "hould" not in text and "will " not in text and cues(text).isdisjoint(("attempt", "tried")):
        return False
    said = _NO_HOPE.sub("", _QUOTED.sub("", text))
    if "attempt" in cues(said):
        return not _POLICY.match(text)
    if "tried" in cues(text.partition(" ")[0]):
        return cues(said).isdisjoint(("fail", "outcome", "never", "because", "did"))
    return len(text) < LONG_CLAUSE and opening(text) == Opening.PAST and bool(_EXPECTATION.search(said))
