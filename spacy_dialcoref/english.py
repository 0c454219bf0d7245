"""The closed word classes of English that more than one layer needs, in lower case."""

FIRST_SINGULAR = frozenset({"i", "me", "my", "mine", "myself"})
FIRST_PLURAL = frozenset({"we", "us", "our", "ours", "ourselves"})
SECOND = frozenset({"you", "your", "yours", "yourself", "yourselves", "u", "ur", "ya"})
MASCULINE = frozenset({"he", "him", "his", "himself"})
FEMININE = frozenset({"she", "her", "hers", "herself"})
NEUTER = frozenset({"it", "its", "itself"})
THIRD_PLURAL = frozenset({"they", "them", "their", "theirs", "themselves", "'em"})
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
PERSONAL_PRONOUNS = (
    FIRST_SINGULAR | FIRST_PLURAL | SECOND | MASCULINE | FEMININE | NEUTER | THIRD_PLURAL
)
PRONOUNS = PERSONAL_PRONOUNS | DEMONSTRATIVES | {"here", "there", "one", "which", "who"}
