"""Language models and callables as policies, against a server on the loopback interface."""

import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from leantraj import Given, LanguageModel

#: No rule proves this without the witness.
ROOT = "def Root (m : Nat) := ∃ n, n * n = m\ntheorem t : Root 15241383936 := by\n  sorry\n"
WITNESS = "exact ⟨123456, rfl⟩"
KEY = "sk-test-0123456789"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            instance.requests.append((self.path, self.headers["Authorization"], body))
            status, reply = instance.respond(body)
            content = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as instance:
        instance.requests, instance.url = [], f"http://127.0.0.1:{instance.server_port}/v1"
        Thread(target=instance.serve_forever, daemon=True).start()
        yield instance
        instance.shutdown()


def create_reply(*choices):
    return 200, {"choices": list(choices), "usage": {"total_tokens": 100}}


@pytest.mark.parametrize(
    ("prompt_format", "path", "choice"),
    [
        ("chat", "/v1/chat/completions", {"message": {"content": f"```lean\n{WITNESS}\n```"}}),
        ("step", "/v1/completions", {"text": WITNESS}),
        ("whole-proof", "/v1/completions", {"text": f"  {WITNESS}\n"}),
    ],
)
def test_each_format_reaches_a_verified_proof(session, server, prompt_format, path, choice):
    server.respond = lambda _: create_reply(choice)
    model = LanguageModel(server.url, "prover", prompt_format)
    (attempt,) = session.prove(source=ROOT, policy=model).attempts
    assert (attempt.status, attempt.proof) == ("proved", WITNESS)
    assert attempt.usage.tokens >= 100 and server.requests[0][0] == path
    assert "Root 15241383936" in json.dumps(server.requests[0][2])


def test_shortest_sample_is_tried_first(session, server):
    samples = ["skip\nskip\nexact ⟨123456, by decide⟩", WITNESS]
    server.respond = lambda _: create_reply(*({"text": text} for text in samples))
    model = LanguageModel(server.url, "prover", "whole-proof")
    assert session.prove(source=ROOT, policy=model).attempts[0].proof == WITNESS


def test_command_sends_the_key_and_never_prints_it(cli, server, lean_file, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_LLM_API_KEY", KEY)
    server.respond = lambda _: (401, {"error": {"message": f"Bad key {KEY}"}})
    arguments = ["--file", lean_file("example : 1 = 1 := by\n  sorry\n"), "--line", 2, "--json"]
    done = cli("suggest", *arguments, "--llm", server.url, "--llm-model", "m")
    assert server.requests[0][1] == f"Bearer {KEY}" and KEY not in done.stdout + done.stderr
    assert json.loads(done.stdout)["suggestions"][0]["closes"] and "Bad key ***" in done.stderr
    assert "--llm-model" in cli("suggest", *arguments, "--llm", server.url).stderr


def test_key_of_another_provider_is_not_sent(session, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.respond = lambda _: create_reply({"message": {"content": "rfl"}})
    session.suggest(source="example : 1 = 1 := by sorry", policy=LanguageModel(server.url, "m"))
    assert KEY not in repr(server.requests) and server.requests


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ((429, {"error": {"message": "slow down"}}), "Try again later"),
        (create_reply({"message": {"refusal": "No."}}), "refused"),
        (create_reply({"message": {"content": ""}}), "empty reply"),
        (create_reply({"message": {"content": "Sorry, I cannot."}}), "no Lean tactic"),
        (
            create_reply({"message": {"content": "skip\nexact ⟨"}, "finish_reason": "length"}),
            "cut off",
        ),
        ((200, ["not", "a", "completion"]), "failed"),
        (None, "server is running"),
    ],
)
def test_rules_still_run_when_the_model_fails(session, server, response, expected):
    server.respond = lambda _: response
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = server.url if response else f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        result = session.suggest(
            source="example : 1 = 1 := by sorry", policy=LanguageModel(url, "m")
        )
    assert result.suggestions[0].closes and expected in " ".join(result.notes)


@pytest.mark.parametrize("budget", [{"max_requests": 2}, {"max_tokens": 150}])
def test_budget_limits_the_requests(session, server, budget):
    server.respond = lambda _: create_reply({"message": {"content": "fail"}})
    policy = LanguageModel(server.url, "m", **budget)
    result = session.goal(source=ROOT).search(policy=policy, use_rules=False)
    assert len(server.requests) == result.usage.requests == 2 and "budget" in result.notes[0]


def test_search_fills_the_holes_of_a_failed_draft(session, lean_file):
    source = ROOT.replace("Root 15241383936 :=", "Root 15241383936 ∧ ∀ a b : Nat, a + b = b + a :=")
    draft = """have key : 123456 * 123456 = 15241383936 := by
    exact Nat.no_such_lemma
  constructor
  · exact ⟨_, key⟩
  · intro a b
    rw [Nat.mul_comm]"""
    result = session.prove(source=source, policy=lambda query: [draft] * (not query.tactics))
    assert result.attempts[0].status == "proved" and "exact ⟨_, key⟩" in result.source
    assert session.trace("t", file=lean_file(result.source), rank=False).complete


def test_own_policy_and_value_give_a_search_tree(session):
    goal = session.open_statement("example (p q : Prop) (h : p) : q ∨ p ∧ p")
    tactics = [Given("left", 0.9), Given("right", 0.1), "constructor", "exact h"]
    result = goal.search(
        policy=lambda _: tactics, value=lambda state: 50 * state.endswith("⊢ q"), use_rules=False
    )
    assert result.proof == "right\nconstructor\nall_goals exact h"
    edges = {edge.tactic: edge for edge in result.nodes[0].edges}
    assert edges["right"].is_proved and edges["constructor"].subgoals == (None,)
    assert result.nodes[edges["right"].subgoals[0]].state.endswith("⊢ p ∧ p")
