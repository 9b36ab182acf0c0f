from hypothesis import given
from hypothesis import strategies as st

from lab.site.nodes import inline, literal, node


def test_the_catalogues_marks_become_elements():
    assert inline("Press **Play**, *then* `run`. 2 * 3") == [
        *("Press ", node("strong", "Play"), ", ", node("em", "then"), " ", node("code", "run"), ". 2 * 3")
    ]


@given(st.text("*`\\-<>_ab ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_a_users_text_comes_out_as_it_went_in(text):
    assert "".join(inline(literal(text))) == text
    (bold,) = inline(f"**{literal(text)}**")
    assert bold.tag == "strong" and "".join(bold.children) == text
