"""Orders on a published site, by touch, with a stand-in for the browser's recogniser."""

from browser.alone import step_in_again, step_in_alone
from browser.conftest import opened_page
from browser.driver import ground_distance
from browser.hosting import hosting
from browser.test_speech import tricks
from browser.thumbs import PHONE, RIGHT, Thumbs, middle
from playwright.sync_api import expect

RECOGNISER = """
    window.listenings = 0;
    navigator.mediaDevices.getUserMedia = () => { throw new Error("It opened the microphone."); };
    delete window.SpeechRecognition;
    window.webkitSpeechRecognition = class {
        start() { listenings++; setTimeout(() => this.onstart()); }
        stop() {
            if (window.failure) this.onerror({ error: failure });
            else this.onresult({ results: [[{ transcript: spoken }]] });
            this.onend();
        }
        abort() {}
    };
"""


def type_line(thumbs, line):
    thumbs.tap("type")
    expect(thumbs.page.get_by_label("An order for the hero")).to_be_focused()
    thumbs.page.keyboard.insert_text(line)
    thumbs.page.keyboard.press("Enter")
    expect(thumbs.page.locator(".iw-voice[data-activity=idle]")).to_contain_text(line)


def hold_to_speak(thumbs, expected=None):
    page = thumbs.page
    thumbs.touch(RIGHT, *middle(page.get_by_role("button", name="hold to speak")))
    if expected:
        expect(page.get_by_text(expected)).to_be_visible()
    thumbs.lift(RIGHT)


def test_typed_and_spoken_orders_with_no_python(browser, storm_night_site):
    with hosting(storm_night_site) as host, opened_page(browser, **PHONE) as page:
        page.add_init_script(RECOGNISER)
        step_in_alone(page, host.url)
        thumbs, news = Thumbs(page), page.locator(".iw-news")
        thumbs.enter()
        assert not host.has_sent("phrases")

        type_line(thumbs, "Biscuit, please don't jump")
        type_line(thumbs, "go to the fountain")
        expect(news).to_contain_text('Biscuit does not know "fountain". Try "sit"')
        assert tricks(page, 3) == ["head_tilt"]
        type_line(thumbs, "Biscuit, dig by the tree, then come back")
        thumbs.wait_until(lambda state: thumbs.has_done("dig", state))
        thumbs.advance(8)
        state = thumbs.state
        assert ground_distance(state["hero"]["position"], state["reader"]["position"]) < 4

        question = page.get_by_role("dialog", name="Speak to the hero?")
        hold_to_speak(thumbs)
        expect(question).to_contain_text("may send your voice to its maker")
        thumbs.tap("no, I will type")
        expect(page.get_by_label("An order for the hero")).to_be_focused()
        page.keyboard.press("Enter")
        hold_to_speak(thumbs)
        thumbs.tap("allow speech")
        expect(news).to_contain_text("Speech is on")
        assert page.evaluate("listenings") == 0

        page.evaluate("window.spoken = 'could you spin twice and lie down'")
        hold_to_speak(thumbs, "Listening…")
        expect(page.locator(".iw-voice[data-activity=idle]")).to_contain_text("spin twice")
        assert tricks(page, 12) == ["spin", "spin", "lie_down"]
        page.evaluate("window.failure = 'network'")
        hold_to_speak(thumbs, "Listening…")
        expect(news).to_contain_text("cannot be reached")

        thumbs.tap("turn speech off")
        expect(news).to_contain_text("Speech is off")
        hold_to_speak(thumbs)
        expect(question).to_be_visible()
        assert page.evaluate("listenings") == 2
        thumbs.tap("no, I will type")
        page.keyboard.press("Enter")

        page.evaluate("delete window.webkitSpeechRecognition")
        thumbs.leave()
        step_in_again(page)
        thumbs.enter()
        expect(page.get_by_role("button", name="hold to speak")).to_have_count(0)
        type_line(thumbs, "jupm")
        assert "jump" in tricks(page, 4)
        assert not host.has_sent("missing")
