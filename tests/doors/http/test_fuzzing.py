"""schemathesis, from the OpenAPI document. FUZZ_EXAMPLES=200 makes it a long run."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode

from tests.doors.http.serving import KEY

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))
MODES = list(GenerationMode) if EXAMPLES > 2 else [GenerationMode.POSITIVE]


def test_no_request_makes_the_server_fail(served, article):
    schema = schemathesis.openapi.from_dict(served.client.get("/openapi.json").json())
    # Generated text may hold an address, so runs are stored and never driven.
    served.server.service.pool.close()
    known = {"run": served.start("build"), "thread": "t"}
    served.client.post(f"/runs/{known['run']}/cancel")
    statuses = []

    def call(case):
        if case.method == "POST" and isinstance(case.body, dict) and "wait" in case.body:
            case.body["wait"] = False
        if len(statuses) % 2 and case.path_parameters:
            case.path_parameters |= {k: v for k, v in known.items() if k in case.path_parameters}
        response = case.call(base_url=served.url, headers={"X-API-Key": KEY})
        statuses.append(response.status_code)
        assert response.status_code < 500, (case.as_curl_command(), response.text)
        if response.status_code == 202:
            served.client.post(f"/runs/{response.json()['run_id']}/cancel")

    options = settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for operation in (each.ok() for each in schema.get_all_operations()):
        for mode in MODES:
            has_input = operation.body or operation.query
            if mode is GenerationMode.POSITIVE or has_input:
                seed(8)(options(given(case=operation.as_strategy(generation_mode=mode))(call)))()
    print(len(statuses), "requests:", {code: statuses.count(code) for code in sorted({*statuses})})
    assert {200, 202, 404} <= {*statuses}
