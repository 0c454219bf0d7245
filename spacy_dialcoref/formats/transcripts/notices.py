"""What vendors write among the turns, and nobody said."""

import re

from .times import DATE, SPELLED, STAMP

_MEET = r"\W{0,3}This editable transcript was computer generated and might"
_INITIALS = r"(?:[A-Z]{1,3} *\n)?"
_WHATSAPP = (
    rf"(?:\u200e?\[{DATE}, [^\n\]]{{4,18}}\]|(?=\d+[/.]|[\d-]+, ){DATE},? [^\n-]{{4,18}} -) "
)
_LOGGED = rf"^[ \0]*+(?:[A-Z][a-z]{{2}} [ \d]\d |{DATE} )?\[?{STAMP}\]?[ \t]*+"
_SIGN = r"(?:-!-|\*{1,4}|===|-->|<--|---?|=!=|-\S+-)[ \t].*"

# fmt: off
# For each vendor, a hint that is quick to find, and the pattern that is tried only if it is found.
NOTICES = {
    "Google Meet": (r"Transcript\W{0,9}\n|editable transcript| ended after \d",
        r"\A\s*+(?:(?!.*: |.*[.?!] *$).*\n){0,8}?(?:.* \\?[-–] |\W{0,9})Transcript\W{0,9}?\n"
        r"(?:\W*Attendees\W*?\n\s*.*\n\W*Transcript\W*?$"
        rf"|(?=\W*{STAMP}\W*?(?: \{{.*)?$|\s*{_MEET}))"
        r"|^\W{0,9}(?:Transcription|Meeting|Session) ended after \d[\d:]+.{0,20}$"
        rf"|^{_MEET}(?:\s+contain\s+errors\.\s+People can[^.:]*\.)?.*"),
    "Markdown's anchors": (r" \{#", r" \{#[^{}\n]*\} *$"),
    "Teams": ("ed transcription", r"\A(?:.*\n){0,12}?[^:\n]{1,80} started transcription *$"
        r"|^ *(?:[^\sa-z]\S* ){1,6}(?:stopped|started) transcription *$"),
    "Teams, copied": (r"(?:second|minute)s? ?\d+:\d\d",
        rf"^{_INITIALS}(.+?) *\n{_INITIALS}\s*(?:{SPELLED})? ?{STAMP} *\n{_INITIALS}(?=\1 \d)"),
    "Otter": ("otter.ai", r"^Transcribed by https://otter\.ai *$"),
    "Fathom": ("https://fathom", r"^VIEW RECORDING - .*"
        r"|(?:ACTION ITEM|BOOKMARK|HIGHLIGHT|SCREEN SHARING): .*?\n? - WATCH: https://fathom\S+"),
    "WhatsApp": (rf"\A\s*(?={_WHATSAPP})(?:.*\n){{0,9}}{_WHATSAPP}[^:\n]{{1,60}}: ",
        r"(?:(?<=: )\u200e.*|\u200e(?:<.*>|\w+(?: \w+)? omitted) *)$|<This message was edited>"
        rf"|^{_WHATSAPP}(?:(?:(?!: ).)*(?<!:)|[^:\n]* (?:changed|created) [^:\n]*[\"“].*)$(?!\n\D)"
        r"|(?<=: )(?:<[^<>\n]+ omitted>|(?:This|You deleted this) message(?: was deleted)?\.?"
        r"|null|.* \(file attached\)) *$"),
    "Telegram": (r" in reply to .*: *\n>", r" in reply to [^:\n]+(?=: *\n>)|^> .*"),
    "DiscordChatExporter": (r"\A\s*={20,} *\nGuild: ",
        r"^={20,} *\n(?:Guild: |Exported \d)[\s\S]*?^={20,}| \(pinned\) *$"
        r"|^\{(?:Attachments|Components|Embed|Reactions|Stickers)\} *\n(?:.*\S.*\n)*"
        r"|^\{Forwarded Message\}(?s:.{0,4000}?)^Originally sent: .*"
        r"|^(?:Pinned a message|Joined the server|Started a call that lasted .*)\. *$"),
    "Slack, copied": (r"\n(?::\S+:)? +(?:\w+ at )?(?:\d\d?:\d\d|\d+ \w+ ago)",
        r"^(?::[\w+-]+:)+(?: *\n\d+ *$|(?=  \w))|^\d+ repl(?:y|ies) *$| \(edited\) *$"
        r"|^\d\d?:\d\d *$|^(?:Last reply .*|.* ago)?View thread *$"),
    "Zoom's chat": (r":\d\d\s+From\s", r"(?<=:\d\d)\s+From\s"
        r"|(?<=\S) +[Tt]o +(?:Everyone|[^:\n]{1,90}\((?i:privately|direct message)\)) *(?=:)"
        r"|(?<=\S) +[Tt]o +[^:\n]{1,90}(?=: *\n\t)"),
    "Zoom's reactions": (r"React|Replying to|reaction from",
        r"(?<=:)\s+(?:Reacted to [\"“](?s:.{0,200}?)[\"”] with \S{1,12}|(?:Removed an? \S{1,12}"
        r" reaction from|Replying to) [\"“](?s:.{0,200}?)[\"”]:?) *$"),
    "Zendesk Chat": (r" the chat \*\*\*", rf"^\({STAMP}\) \*\*\* .*|\A\s*Chat started.*"),
    "A channel's name": (rf"\A\s*(?:(\S+) (?:{DATE} )?\[?{STAMP}\]? (?:<|\S+: |=).*\n)\1 \[?\d",
        rf"^[^\d\s\[]\S* (?=\[?(?:{DATE}|{STAMP}))"),
    "IRC": (r"<(?:(?<=[\d\]M]\s<)|(?<!.<))[^<>/\n]{1,40}>\s|\t ?(?:-->|<--|--)\t",
        rf"{_LOGGED}(?![^<\na-z]{{0,30}}<[^-])"
        rf"(?:{_SIGN}|[^\w\s<\[\]@+]{{1,3}} .*|\w\S* (?:has )?(?:joined|left|quit)\b.*)"
        rf"|^[ \0]*+(?:{DATE} )?(?!\* .{{1,40}}: ){_SIGN}"
        r"|^.{0,40}<(\S+)> \1 has (?:joined|left) #.*"),
    "A chat room": (" join| quit",
        rf"^\[?(?={DATE}){STAMP}\]? (?:\*\w[^:*\n]*$|[^\s:]+ "
        r"(?:has )?(?:joined|joining|left|leaving|quit|quitting|changing nick)\b).*"),
    "Numbered lines": (r"\[(\d+)\] .*\n+\[(?!\1\])(\d\d+)\] .*\n+\[(?!\1\]|\2\])\d\d+\] ",
        r"^\[\d+\]"),
    "Named fields": (r"Speaker: .{1,60}(?:\n|[|,] )(?:Text|Time|Timestamp|Start): ",
        r"(?:^|(?<=[|,] ))(?:Speaker|Text|Time|Timestamp|Start|End): "),
    "Turns as tags": (r'<\w+ (?:speaker|who)="', r'^ *<\w+ (?:speaker|who)="|</\w+> *$'
        r'|" \w+="(?=[\d:.]+">)|"(?: \w+="[^"\n]*")*>'),
    "A table's border": (r"\|\n\|", r"(?<= )\| *$|^\|[-:| ]+$"),
    "A site's templates": (r"\{[%{]", r"^ *(?:\{%[^\n%]*%\} *|\{\{[<%].*\}\} *)+$"),
    "A chatbot's page": ("You said:", r"(?:(?<=You)|(?<=ChatGPT)|(?<=Copilot)) said(?=:)"),
    "A screenplay": (r"INT\.(?<!\w....) |EXT\.(?<!\w....) |FADE IN\b|CUT TO:",
        r"(?i: \((?:cont(?:['’]?d|inued|inuing)\.?|v\.?o\.?|o\.?[sc]\.?)\))"
        r"|^[^\w\n]*+(?:(?:INT|EXT)[./].*|[A-Z ]*(?:FADE [A-Z ]+|TO:|CONTINUED)[^\w\n]*)$"),
    "A court's line numbers": (r"\n *+9(?: .*)?\n+ *10(?: .*)?\n+ *11(?: .*)?\n+ *12\s",
        r"^ *\d{1,4}(?= |$)"),
}
# fmt: on


def blank(text: str) -> str:
    """Offsets must not move, so what is not speech becomes zeros."""
    return re.sub(r"\S", "\0", text)


def without_notices(text: str) -> tuple[str, set[str]]:
    """The text with its notices blanked, and the vendors whose signs it has."""
    vendors = set()
    for vendor, (hint, pattern) in NOTICES.items():
        if re.search(hint, text):
            vendors.add(vendor)
            text = re.sub(pattern, lambda match: blank(match[0]), text, flags=re.MULTILINE)
    return text, vendors
