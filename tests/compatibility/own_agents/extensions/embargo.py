from organism import Reason


def check(text, order):
    if "Heron" in text:
        yield Reason(check="embargo", level="RED", message="It names Heron.", mend="Wait.")
