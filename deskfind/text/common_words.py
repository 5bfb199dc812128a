"""English words that shape a question and say little of its topic. All are indexed all the same."""

COMMON_WORDS = frozenset(
    b"""
    a about above after again against all also am among an and any anyone anything are as at
    be because been before being below between both but by can could did do does doing done
    down during each either else etc for from further had has have having he her here hers him
    his how however i if in into is it its itself just like may me might more most much must my
    no nor not now of off on once only onto or other others our ours out over own per please
    same shall she should since so some such than that the their theirs them then there these
    they this those though through thus to too under until up upon us very via was we were what
    when where whether which while who whom whose why will wish with within without would yet
    you your yours
    """.split()
)
