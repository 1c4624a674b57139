"""The English words that tell where a name or a word starts and ends, all in lower case."""

import re

from mcmemnet.english.months import MONTHS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = ("who", "whom", "whose", "what", "which", "where", "when", "why", "how")

FUNCTION_WORDS = _words("""
    a about above according across after afterwards again against ago ahead all almost alone along
    alongside already also although always am amid among an and another any anybody anyone anything
    anyway apart are aren't around as aside asked at away back be because been before behind being
    below beside besides between beyond both but by can can't cannot could couldn't dear despite did
    didn't do does doesn't don't down during each earlier either else elsewhere enough even ever
    every everybody everyone everything everywhere except few following for former from further
    furthermore given had has have having he hello hence her here hers herself hey hi him himself
    his how however i if in including indeed inside instead into is isn't it its itself just last
    later less let like likewise many maybe me meantime meanwhile might mine more moreover most much
    must my myself near neither never nevertheless next no nobody none nonetheless nor not nothing
    now of off often oh ok okay on once one only onto or other others otherwise our ours out outside
    over overall per perhaps please plus quite rather regardless said same says several shall she
    should since so some somebody somehow someone something sometimes soon still such than thank
    thanks that the their theirs them then there therefore these they this those though through
    throughout thus till to today together tomorrow tonight too toward towards under unfortunately
    unless unlike until up upon us very via was wasn't we well were what whatever when whenever
    where whereas wherever whether which while whilst who whoever whom whose why with within without
    won't would yeah yes yesterday yet you your yours
""")
"""Never the start of a name, even with a capital."""

COMMON_WORDS = _words("""
    two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    hundred hundreds thousand thousands million millions dozens half first second third fourth add
    allow apply ask avoid bring build buy call check choose click close come consider contact cut
    enjoy ensure enter expect feel fill find follow forget get give go going got hear help hold
    imagine insert install join keep know learn leave listen look make may meet mix move need note
    open pay place play press put read remember remove replace return run save say scroll see seen
    select send set share show sign start stay stop store take taken talk tell think try turn use
    visit wait want watch will write born built done found known led left made sent shot told used
    written bad best better big black bottom clear early fair far fellow free full good great happy
    hard high huge large late little live local long low main modern multiple new nice old poor
    previous prior private public real recent right sad senior short similar small sorry special
    strong sure top true various white worse wrong young federal foreign global human international
    medical military national official online political social additional current due key age aid
    air analysts animals area army art attorneys authorities business cars case change children city
    companies company cost country court crews crime critics customers data day days death defense
    details doctors documents doses drivers editor education emergency employees evidence example
    experts families family fans fear figure figures film fire firefighters food footage friends
    game girls government groups guests health history home hope hours house images interest
    investigators job kids law lawmakers lawyers latest leaders life light lots love man media
    members men minutes moments money months music name nature neighbors news night number officers
    officials oil opinion parents part parts passengers patients people photo photos picture
    pictures plans players police power pressure price prices problems production prosecutors
    protesters questions rain reports rescuers research researchers residents results revenue safety
    sales school schools scientists security service side sources staff state states step stories
    story students studies study summary support supporters symptoms table teachers team tests
    things time tourists traffic treatment trial troops users video videos violence visitors voters
    war water weather weeks witnesses women word words work workers world year years
    available bug bugs changelog configure contents continue copy copyright create default define
    delete disable download edit enable error errors examples features file files fix fixed import
    introduction links load merge notes options overview pass preserve print provides raise release
    requires restart returns search specify type update upgrade usage verify version warning
""")
"""Not a name when alone at the start of a sentence, but maybe part of one."""

INFLECTED = re.compile(
    r".{3,}(?:ings?|[^rm]ed|[^aeiou]ly|[aeiou][^aeiou]ely|tions?|ments?|ness|ists|[eo]rs|ives)"
)
"""Words whose ending suggests that they are ordinary words too."""

CALENDAR = frozenset(MONTHS) | _words("""
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
    fridays saturdays sundays jan feb aug sep sept oct nov dec
""")

ABBREVIATIONS = _words("""
    mr mrs ms mx dr prof sen rep gov gen lt col sgt capt cpl maj adm rev pvt pfc spc det insp supt
    cmdr brig hon messrs mme st mt ft
""")
"""Their full stop ends neither a sentence nor a name."""

TITLES = (ABBREVIATIONS - _words("st mt ft")) | _words("""
    admiral ambassador archbishop attorney aunt ayatollah bishop captain cardinal ceo cfo chairman
    chairwoman chancellor chief coach colonel commander commissioner congressman congresswoman
    constable coroner corporal correspondent councillor councilman cto dame deputy detective
    director doctor executive father general governor inspector judge justice king lady leader
    lieutenant lord madam manager marshal mayor minister miss mister mp nurse officer pastor pope
    premier president prince princess professor prosecutor queen rabbi representative reverend
    secretary senator sergeant sheikh sheriff sir speaker spokesman spokeswoman superintendent uncle
""")

TITLES_OR_SURNAMES = _words("bishop dame judge justice king lord pope prince queen")

TITLE_PARTS = _words("""
    acting assistant associate chief defence defense deputy district executive finance financial
    first foreign health home interior majority managing minority operating police press prime
    senior staff state technology then vice
""")
"""Belong to the title that follows them, as in "Prime Minister"."""

PARTICLES = _words("al bin bint da das de del della den der di dos du el ibn la le van von y")
SUFFIXES = _words("jr sr ii iii iv")
COMPANIES = _words("ag co company corp corporation fc gmbh group inc llc ltd plc university")
"""A name means the same without one of these at its end."""

HEADS = COMPANIES | _words("""
    academy act administration agency air airlines airport airways alliance army assembly
    association authority avenue award awards bank battle bay beach board book bridge bureau canal
    cathedral center centers centre chamber championship channel church city club coalition coast
    college commission committee conference congress convention council county court cup day
    declaration department district duchess duke earl electric embassy empire federation festival
    force forces forum foundation front fund games garden government guard guild gulf hall herald
    hospital hotel house institute institutes island islands isle journal kingdom lake league
    library marathon medal ministry motors mountains movement museum national navy network news
    ocean office olympics open organisation organization palace park parliament party peninsula
    police post press prize program project province radio republic revolution river road school sea
    senate service society spring square stadium state states station statue strait street strip
    telegraph times tour tower treaty tribune trust tv union united valley war
""")
"""Nouns that make a name an institution's, a place's or an event's, and not a person's."""

WORKS = _words("""
    agreement api certificate charter code compiler conditions contract directive edition editor
    engine environment format framework guide guidelines handbook interface kit language layer
    licence license manual model module notice order package plan platform policy protocol
    regulation regulations report rules scheme server software specification standard statement
    studio suite system systems terms theory tool toolkit tools unit
""")
"""A name that ends in one of these is a document's or a product's, and has no title in it."""

FIELDS = _words("""
    aeronautics alcohol arts business commerce control customs drug education energy food foreign
    health immigration industry oceanic research safety science securities space technology trade
""")
"""An "and" after one of these is inside a name, as in "Food and Drug Administration"."""

REGIONS = _words("""
    central east eastern great greater latin lower middle new north northern san south southeast
    southern upper west western
""")
"""A name that starts with one of these is another place than its last word."""

NATIONALITIES = _words("""
    afghan african american argentine australian belgian brazilian british briton canadian chinese
    democrat democratic dutch egyptian english european french frenchman german greek indian iranian
    iraqi irish israeli italian japanese kenyan korean libyan mexican nigerian pakistani palestinian
    polish portuguese republican russian saudi scottish spaniard spanish swedish swiss syrian
    turkish ukrainian welsh
""")

HYPHEN_ENDINGS = _words("""
    area born bound built elect era free held led like made only run owned style based type wide
""")
"""Short words that follow a name after a hyphen, unlike the "moon" of "Ban Ki-moon"."""

IRREGULAR = (
    "say said|be is was are were been|have has had|take took taken|make made|go went gone goes"
    "|win won|lose lost|tell told|find found|give gave given|hold held|leave left|meet met"
    "|pay paid|see saw seen|sell sold|buy bought|shoot shot|speak spoke spoken|write wrote written"
    "|begin began begun|bring brought|come came|become became|fall fell fallen|flee fled|get got"
    "|know knew known|lead led|run ran|send sent|spend spent|think thought|catch caught"
    "|build built|fight fought|steal stole stolen|die died dies dead death dying|man men"
    "|woman women|child children|do did does done|2 two|3 three|4 four|5 five|6 six|7 seven"
    "|8 eight|9 nine|10 ten"
)
"""Groups of forms of one word. Stored runs depend on it."""
