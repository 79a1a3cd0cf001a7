"""An OpenAI-compatible server, as Ollama is one."""

import json

from stand_ins.author import story_from
from stand_ins.serving import Reply, StandIn


def completion(content, reason="stop", refusal=None):
    content = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return Reply(
        {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
    )


class Chat(StandIn):
    models = ("tiny",)
    orders = ()
    """What it makes of any line."""

    def answer(self, request):
        if request.path == "/v1/models":
            return Reply({"object": "list", "data": [{"id": name} for name in self.models]})
        if request.path != "/v1/chat/completions" or request.json()["model"] not in self.models:
            return Reply({"error": {"message": "not found"}}, 404)
        facts = json.loads(request.json()["messages"][1]["content"])
        return completion({"orders": self.orders} if "line" in facts else story_from(facts))
