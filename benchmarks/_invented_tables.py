"""Invented leases, CVs and insurance policies, which say each thing in several ways.

A model wrote these sentences. Each document is some of its kind's ordinary sentences, with one
sentence for some of its columns among them. Some ordinary sentences look like answers on purpose.
"""

import random
from typing import NamedTuple

from mcmemnet.core.document import Block, Document
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.columns import Column


class Table(NamedTuple):
    """Documents by name, and for each column an example of every document, with its evidence."""

    documents: dict[str, Document]
    examples: dict[Column, list[Example]]


def invented_table(kind: str, count: int, silent_share: float, seed: int = 0) -> Table:
    """Returns so many documents of one of `KINDS`, of which a share say nothing about a column."""
    chance = random.Random(seed)
    table = Table({}, {column: [] for column in _ANSWERS[kind]})
    for name in (f"{kind}-{number}" for number in range(count)):
        sentences = chance.sample(_ORDINARY[kind], len(_ORDINARY[kind]) * 2 // 3)
        for column, ways in _ANSWERS[kind].items():
            example = Example(name)
            if chance.random() >= silent_share:
                option = chance.choice(list(ways))
                sentence = chance.choice(ways[option])
                sentences.insert(chance.randrange(len(sentences)), sentence)
                example = Example(name, (option or sentence,), (sentence,))
            table.examples[column].append(example)
        table.documents[name] = Document(name, tuple(map(Block, sentences)))
    return table


_ANSWERS = {
    "lease": {
        Column("Pets allowed", "Are pets allowed?", "yes_no"): {
            "yes": [
                "The tenant may keep one cat or one small dog.",
                "Pets are welcome, for a further deposit of $300.",
                "Domestic animals are permitted in the apartment.",
                "The landlord agrees that the tenant can keep a pet.",
                "Up to two cats may live at the property.",
            ],
            "no": [
                "No pets are allowed.",
                "The tenant shall not keep any animal on the premises.",
                "Dogs, cats and birds are prohibited.",
                "Pets are not permitted anywhere in the building.",
                "Animals of any kind are forbidden.",
            ],
        },
        Column("Smoking", kind="yes_no"): {
            "yes": [
                "Smoking is permitted on the balcony.",
                "The tenant may smoke in the home.",
                "Cigarettes are allowed indoors.",
            ],
            "no": [
                "Smoking is strictly prohibited.",
                "This is a smoke-free building.",
                "Nobody may use tobacco or vape inside the property.",
                "The tenant must not smoke in the flat.",
            ],
        },
        Column(
            "Furnishing",
            "How is the property furnished?",
            "choice",
            options=("furnished", "unfurnished", "part furnished"),
        ): {
            "furnished": [
                "The property is let fully furnished.",
                "The apartment comes furnished, as the inventory lists.",
                "All furniture, including beds and a sofa, is supplied.",
            ],
            "unfurnished": [
                "The home is let unfurnished.",
                "The flat is not furnished.",
                "No furniture is provided.",
            ],
            "part furnished": [
                "The house is part furnished, with a table and two beds.",
                "The unit is partly furnished.",
            ],
        },
        Column(
            "Garden upkeep", "Who looks after the garden?", "choice", options=("landlord", "tenant")
        ): {
            "landlord": [
                "The landlord will maintain the garden.",
                "Lawn care and hedge trimming are the landlord's responsibility.",
                "The owner employs a gardener at no cost to the tenant.",
            ],
            "tenant": [
                "The tenant must keep the garden tidy.",
                "The tenant shall mow the lawn and weed the flower beds.",
                "Yard work is the duty of the tenant.",
            ],
        },
        Column("Early termination", "Can the tenant end the lease early?", "clause"): {
            "": [
                "The tenant may end this lease early by giving two months' written notice.",
                "After the sixth month either party may terminate the tenancy on 30 days' notice.",
                "The tenant can break the agreement before it expires by paying one month's rent.",
                "If the tenant's job is moved, the lease may be cancelled on 60 days' notice.",
                "Moving out before the end of the term requires a fee of $900.",
            ],
        },
        Column("Subletting", kind="clause"): {
            "": [
                "The tenant shall not sublet the premises without written consent.",
                "Subletting and assignment are prohibited.",
                "No part of the home may be rented out to another person.",
                "The tenant may sublease a room if the landlord approves.",
                "Taking in lodgers or paying guests is not allowed.",
            ],
        },
        Column("Landlord access", "When may the landlord enter?", "clause"): {
            "": [
                "The landlord may enter on 24 hours' notice to make repairs.",
                "The owner can inspect the property twice a year by appointment.",
                "The tenant shall give access to the landlord's agents at reasonable times.",
                "In an emergency the manager may come in without warning.",
            ],
        },
    },
    "cv": {
        Column("Driving licence", "Does the candidate have a driving licence?", "yes_no"): {
            "yes": [
                "Full clean driving licence",
                "I hold a valid driver's license.",
                "I can drive and have my own car.",
                "Licensed to drive vans and cars since 2015.",
            ],
            "no": [
                "I do not have a driving licence.",
                "I don't drive.",
                "Driving licence: none",
            ],
        },
        Column("Willing to relocate", kind="yes_no"): {
            "yes": [
                "I am willing to relocate.",
                "Happy to move to another city for the right role.",
                "Open to relocation anywhere in Europe.",
            ],
            "no": [
                "I am not able to relocate.",
                "I cannot move away from Leeds.",
                "Relocation is not an option for me.",
            ],
        },
        Column("Highest degree", kind="choice", options=("Bachelor", "Master", "PhD")): {
            "Bachelor": [
                "Bachelor of Arts in History, University of Kelby, 2014",
                "BSc Chemistry, Norwood College, 2018",
                "I earned a bachelor's degree in economics.",
            ],
            "Master": [
                "Master of Science in Statistics, 2019",
                "MSc Computer Science, University of Harlow",
                "I completed a master's in public health.",
            ],
            "PhD": [
                "PhD in Physics, University of Arden, 2016",
                "Doctorate in molecular biology, 2012",
                "I defended my PhD thesis on soil erosion.",
            ],
        },
        Column("Management experience", "Has the candidate managed people?", "clause"): {
            "": [
                "Managed a team of eight engineers.",
                "I led a department of 25 staff for three years.",
                "Supervised four junior analysts and ran their reviews.",
                "Line manager to six nurses on a surgical ward.",
                "Hired and coached a sales team of twelve.",
            ],
        },
    },
    "policy": {
        Column("Flood cover", "Is flood damage covered?", "yes_no"): {
            "yes": [
                "We cover loss or damage caused by flood.",
                "Damage from rising water or an overflowing river is insured.",
                "Flooding is included, with an excess of $500.",
            ],
            "no": [
                "We do not cover flood damage.",
                "Loss caused by flooding is excluded.",
                "We will not pay for damage from rivers, tides or surface water.",
            ],
        },
        Column("Theft covered", kind="yes_no"): {
            "yes": [
                "We will pay if your belongings are stolen.",
                "Theft is covered up to $10,000.",
                "Burglary and attempted burglary are insured events.",
            ],
            "no": [
                "Theft is not covered by this policy.",
                "We won't pay for stolen items.",
                "This policy excludes burglary and robbery.",
            ],
        },
        Column("Cancellation", "How can the policy be cancelled?", "clause"): {
            "": [
                "You may cancel within 14 days for a full refund.",
                "To end this insurance, write to us and we will return the unused premium.",
                "Either of us can terminate the cover on 30 days' notice.",
                "Cancellation after the first month costs $25.",
            ],
        },
        Column("Claim deadline", kind="clause"): {
            "": [
                "Claims must be made within 30 days of the loss.",
                "Tell us about any incident no later than one week after it happens.",
                "You have 90 days to file a claim.",
                "Report the damage to us within 48 hours.",
            ],
        },
    },
}
"""For each column, the ways to say each option. A clause has one option, without a name."""

_ORDINARY = {
    "lease": [
        "This lease is made between the landlord and the tenant named below.",
        "The rent is $1,450 a month, due on the first day.",
        "A deposit of one month's rent is held by the landlord.",
        "The term is twelve months from the start date.",
        "Late payments carry a fee of $40.",
        "The tenant pays for electricity, gas and internet.",
        "The landlord insures the building but not the tenant's belongings.",
        "Notices must be given in writing.",
        "The tenant shall not make alterations without consent.",
        "Quiet hours run from 10 pm to 7 am.",
        "Smoke alarms were tested on the start date.",
        "One parking space is included.",
        "Keys must be returned at the end of the tenancy.",
        "The landlord will repair the roof and the heating.",
        "This lease is governed by the law of Oregon.",
        "Guests are allowed for up to ten nights.",
        "Rubbish is collected on Tuesdays.",
        "The tenant must report leaks at once.",
        "The rent may rise once a year.",
        "Bicycles may not be left in the hall.",
    ],
    "cv": [
        "Built reporting tools in Python and SQL.",
        "Managed a budget of $2 million.",
        "Fluent in Spanish and French.",
        "I enjoy hiking and chess.",
        "References are available on request.",
        "Reduced delivery times by a fifth.",
        "Presented at two national conferences.",
        "Volunteer at the local food bank.",
        "Wrote the company's style guide.",
        "Available from March.",
        "Drove a 30% rise in online sales.",
        "Worked at Brenner Foods from 2016 to 2020.",
        "Certificate in first aid.",
        "Handled customer complaints by phone.",
    ],
    "policy": [
        "This policy is a contract between you and us.",
        "The premium is payable monthly.",
        "We cover damage caused by fire and lightning.",
        "We do not cover wear and tear.",
        "You must keep the home in good repair.",
        "The excess is $250 for each claim.",
        "Complaints go to our customer care team.",
        "We may share your data with fraud agencies.",
        "The policy renews each year.",
        "Jewellery is covered up to $2,000.",
        "War and nuclear risks are excluded.",
        "Tell us if you change address.",
        "We may repair or replace a damaged item.",
        "False claims make the policy void.",
    ],
}

KINDS = tuple(_ANSWERS)
