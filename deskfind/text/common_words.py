"""English words that shape a question and say little of its topic. All are indexed all the same."""

COMMON_WORDS = frozenset(
    b"""
    a about above after again against all already also am among an and any anyone anything are
    as at be because been before being below between both but by can cannot concerning could
    dealing describe describes describing did discuss discussed discusses discussing do does
    doing done down during each either else especially etc even ever for from further got had
    has have having he her here hers him his how however i if in interested into is it its
    itself just like looking many may me might more most much must my no nor not now of off
    often on once only onto or other others our ours out over own particularly per pertaining
    please possible quite rather really regarding same shall she should since so some such tell
    than that the their theirs them then there these they this those though through thus to too
    under until up upon us usually various very via want wanted was we were what when where
    whether which while who whom whose why will wish with within without would yet you your
    yours
    """.split()
)
