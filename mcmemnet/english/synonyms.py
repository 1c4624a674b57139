"""Everyday words, and those that documents have for them."""

_GROUPS = """start begin commence|end finish expire|cancel terminate|close shut|buy purchase
    |price cost fee charge fare|revenue sales turnover|salary wage earn|refund reimburse repay
    |employees staff headcount workforce employ|customer client|supplier vendor|landlord lessor
    |tenant lessee|contract agreement|warranty guarantee|phone telephone tel|quantity qty
    |deadline due|depart departure leave|arrive arrival reach|weight weigh heavy|pick choose select
    |fix repair mend|approve authorise|allow permit|forbid prohibit ban|tell notify inform
    |keep retain|need require|clean wash|check inspect|steal stolen theft|hire recruit|quit resign
    |annual yearly|holiday vacation|sick ill|absent absence apologies|mile mileage
    |car vehicle|doctor physician|lawyer solicitor attorney|boss manager supervisor
    |delete erase|postcode zip|penalty fine|fault defect"""
SYNONYMS = tuple(" ".join(group.split()) for group in _GROUPS.split("|"))
"""Each has words of like meaning, with spaces between them."""
