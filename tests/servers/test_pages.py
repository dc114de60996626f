import json
import random

from leantraj.servers.mcp.pages import ResultPages


def test_pages_are_short_and_together_hold_the_whole_result():
    generator, pages = random.Random(0), ResultPages()
    for _ in range(30):
        sizes = generator.choices([10, 900, 30_000], [5, 5, 1], k=generator.randrange(40))
        result = {"goal": "g", "steps": [{"state": "⊢\n" * n} for n in sizes], "notes": ["note"]}
        page, steps = pages.create_first_page(result), []
        assert page["notes"] == ["note"]
        while True:
            assert len(json.dumps(page, ensure_ascii=False, indent=2)) < 8000
            page = pages.get_page(page["abbreviated"], 10**7) if "abbreviated" in page else page
            steps += page["steps"]
            if "more" not in page:
                break
            page = pages.get_page(page["more"]["cursor"], 8000)
        assert steps == result["steps"]
