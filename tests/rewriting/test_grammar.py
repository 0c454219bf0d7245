"""What Mara says, and what it becomes. A row with no arrow must stay as it is."""

import re

import pytest

CONTEXT = (
    "Ines: Hello. / Tobias: [A van|van], [some keys|keys], [the company|firm] and [Rosa|rosa]."
)

AGREEMENT = """
[I]'m late and [I] don't care. -> Mara is late and Mara doesn't care.
[I] really never worry. -> Mara really never worries.
[I] kind of miss [it|van]. -> Mara kind of misses the van.
[I], uh, have a plan. -> Mara, uh, has a plan.
[I] went home. -> Mara went home.
[I] can't go. -> Mara can't go.
[I] need not go. -> Mara need not go.
If [I] were rich. -> If Mara were rich.
[You] were right. -> Ines was right.
[I] think [you] know Rosa. -> Mara thinks Ines knows Rosa.
[I]'ll let [you] know. -> Mara will let Ines know.
[I] gave [you] work. -> Mara gave Ines work.
We have [you] down for Friday. -> We have Ines down for Friday.
This is for [you]. -> This is for Ines.
[You] and [I] agree. -> Ines and Mara agree.
[Rosa|rosa] and [I] have a plan. -> Rosa and Mara have a plan.
[I] saw [Rosa|rosa] and [I] have a plan. -> Mara saw Rosa and Mara has a plan.
[They|keys] are here. -> The keys are here.
[They|firm] make vans, and [they|firm]'re big. -> The company makes vans, and the company is big.
[I] overcomplicate things.
[I] put the box there.
[I] last spoke to Rosa in May.
[I] last longer. -> Mara lasts longer.
[I] wanna go.
We saw [you] go.
"""
COORDINATION = """
[I] cook, clean and shop. -> Mara cooks, cleans and shops.
[I] never cook or clean. -> Mara never cooks or cleans.
[I] will cook and clean. -> Mara will cook and clean.
[I] don't cook or clean. -> Mara doesn't cook or clean.
[I] want to cook and clean. -> Mara wants to cook and clean.
[I] can drive but hate the traffic. -> Mara can drive but hates the traffic.
[I]'m late and don't care. -> Mara is late and doesn't care.
[I] left early and am tired. -> Mara left early and is tired.
[I] live here and have never seen snow. -> Mara lives here and has never seen snow.
[I] like tea and [work]. -> Mara likes tea and work.
[I] know, call Rosa. -> Mara knows, call Rosa.
[I] think they cook and clean. -> Mara thinks they cook and clean.
[I] like tea and work.
[I] cook and garnish the dish.
[I] think the children cook and wash the pans.
"""
QUESTIONS = """
Are [you] free? -> Is Ines free?
Do [you] cook and clean? -> Does Ines cook and clean?
Why don't [you] have a key? -> Why doesn't Ines have a key?
How many keys do [you] need? -> How many keys does Ines need?
Can [you] help [me]? -> Can Ines help Mara?
What're [you] doing? -> What is Ines doing?
Aren't [I] early? -> Isn't Mara early?
So do [I]. -> So does Mara.
[It|van] is loud, isn't [it|van]? -> The van is loud, isn't it?
[You] like tea, don't [you]? -> Ines likes tea, right?
[She|@Ines] knows. [You] like tea, don't [you]? -> Ines knows. Ines likes tea, doesn't she?
"""
CONTRACTIONS = """
[It|van]'s loud. -> The van is loud.
[It|van]'s been loud. -> The van has been loud.
[It|van]'s lost a wheel. -> The van has lost a wheel.
[It|van]'s broken. -> The van's broken.
[She|rosa]'d like tea. -> Rosa would like tea.
[She|rosa]'d already gone. -> Rosa had already gone.
[I]’ve seen [her|rosa] van. -> Mara has seen Rosa’s van.
[I] m sure [I] do nt know -> Mara is sure Mara does nt know
[I]m late -> Mara is late
Get ['em|keys] now. -> Get the keys now.
[She|rosa]'d come.
Let['s|=van+rosa] go.
"""
CASE = """
[Rosa|rosa] lost [[her|rosa] key]. -> Rosa lost Rosa's key.
[I] saw [her|rosa]. -> Mara saw Rosa.
We gave [her|rosa] [flowers]. -> We gave Rosa flowers.
We met [her|rosa] yesterday. -> We met Rosa yesterday.
Let [her|rosa] go. -> Let Rosa go.
[It|van] is [mine], not [yours]. -> The van is Mara's, not Ines's.
[Its|van] engine is loud. -> The van's engine is loud.
[Their|keys] tags fell off. -> The keys' tags fell off.
[I] hurt nobody but [myself].
[I] blame [myself]. -> Mara blames themself.
Help [me], [I] blame [myself]. -> Help Mara, Mara blames themself.
[She|rosa] blames [herself|rosa]. -> Rosa blames herself.
[We|=@Mara+rosa] blame ourselves and [I] know. -> Mara and Rosa blame themselves and Mara knows.
[i] sent [it|van] -> Mara sent the van
[I] LOVE [IT|van]. -> MARA LOVES THE VAN.
We called [her|rosa] back.
[its|van] going well
Help [yourself].
"""
PHRASES = """
Thank [you].
Well, [you] know, [I] mean it.
[You] guys are late.
Oh [my] god.
Here [it|van] is.
[I]'m Mara.
[That|van] is our old van.
We sold [them|keys] all.
Rosa said "[I|rosa] agree".
[It|-] is raining.
"""
TABLES = (AGREEMENT, COORDINATION, QUESTIONS, CONTRACTIONS, CASE, PHRASES)


@pytest.mark.parametrize("row", [row for table in TABLES for row in table.strip().splitlines()])
def test_sentence(last_turn, row):
    said, _, expected = row.partition(" -> ")
    addressed = re.sub(r"\[(you\w*)\]", r"[\1|@Ines]", said, flags=re.IGNORECASE)
    unchanged = re.sub(r"\[|(\|[^]]*)?\]", "", said)
    assert last_turn(f"{CONTEXT} / Mara: {addressed}") == (expected or unchanged)
