from organism.text._overlap import Erased


def test_a_short_sentence_is_found_where_a_long_message_quotes_it():
    erased = Erased(["Grey herons wade in the shallows. They nest in tall alders."])
    told = "Line 13, “Grey herons wade in the shallows.”: its note has been deleted or forgotten."
    assert erased.cut_from(f"Delivered. {told}") == "Delivered. "
    assert not erased.is_in("Children like to wade in the shallows when the day is warm enough.")


def test_a_remark_that_quotes_a_few_words_goes_only_where_the_text_is_known_to_be():
    erased = Erased(["Grey herons wade in the shallows."])
    remark = 'Four sentences open with "grey herons". Say "wading birds" instead.'
    assert erased.cut_from(remark) == ' Say "wading birds" instead.'
    assert not erased.is_in(remark)
