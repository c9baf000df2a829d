package claude

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/claude/claudetest"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
)

const (
	wrong = "module s\nexport func dbl(x: int) -> int ! {}\nensures { result > x }\n{ x + x }\n"
	right = "module s\nexport func dbl(x: int) -> int ! {}\nrequires { x > 0 }\nensures { result > x }\n{ x + x }\n"
	// perReply is what the mock bills at $1 and $5 a million.
	perReply = 0.011
)

var (
	plain = provider.Assignment{ID: "dbl", Extension: ".ail", Condition: provider.Baseline, Prompt: "Double it."}
	aware = provider.Assignment{ID: "dbl", Extension: ".ail", Condition: provider.ToolAware, Prompt: "Double it."}
)

func say(program string) claudetest.Reply {
	return claudetest.Say("Here it is.\n```ailang\n" + program + "```\n")
}

func verify(program string) claudetest.Reply {
	return claudetest.Use(toolName, map[string]string{"source": program})
}

// inTurn gives each reply once, and then the last for ever.
func inTurn(replies ...claudetest.Reply) func(claudetest.Request) claudetest.Reply {
	return func(claudetest.Request) claudetest.Reply {
		reply := replies[0]
		replies = replies[min(1, len(replies)-1):]
		return reply
	}
}

// start points the SDK at a new mock. Each call of the function is a new run on one Store.
func start(t *testing.T, script func(claudetest.Request) claudetest.Reply) (*claudetest.Server, func() *Provider) {
	t.Helper()
	server, store := claudetest.New(script), provider.Store{Dir: t.TempDir()}
	t.Cleanup(server.Close)
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	t.Setenv("ANTHROPIC_API_KEY", claudetest.Key)
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "")
	return server, func() *Provider {
		return &Provider{Model: DefaultModel, Price: Price{Input: 1, Output: 5}, Budget: 5, Store: store}
	}
}

func solve(t *testing.T, p *Provider, a provider.Assignment) provider.Answer {
	t.Helper()
	answer, err := p.Solve(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func lastResults(r claudetest.Request) []claudetest.Block {
	return r.Messages[len(r.Messages)-1].Content
}

func TestBaselineHasNoTool(t *testing.T) {
	server, run := start(t, inTurn(verify(wrong), say(right)))
	answer := solve(t, run(), plain)
	billed := server.Billed()
	if len(billed[0].Tools) > 0 || strings.Contains(billed[0].Prompt(), toolName) || billed[0].Model != DefaultModel {
		t.Errorf("the request is %+v", billed[0])
	}
	if answer.Source != right || answer.Checks != 0 || !lastResults(billed[1])[0].IsError {
		t.Errorf("a tool that wasn't offered was run: %+v", answer)
	}
}

func TestToolGivesTheVerifiersReport(t *testing.T) {
	thoughtful := verify(wrong)
	thoughtful.Content = append([]claudetest.Block{{Type: "thinking", Thinking: "Try it.", Signature: "signed"}}, thoughtful.Content...)
	server, run := start(t, inTurn(thoughtful, verify(right), say(right)))
	p := run()
	answer := solve(t, p, aware)
	for i, want := range []string{`"outcome": "counterexample"`, `"outcome": "verified"`} {
		if got := lastResults(server.Billed()[i+1])[0].Content[0].Text; !strings.Contains(got, want) {
			t.Errorf("report %d lacks %s:\n%s", i+1, want, got)
		}
	}
	if answer.Source != right || answer.Checks != 2 || answer.Usage.InputTokens != 3000 || answer.Usage.OutputTokens != 6000 || !near(p.Spent, 3*perReply) {
		t.Errorf("got %+v for $%v", answer, p.Spent)
	}
}

func TestEveryCallInAReplyIsAnswered(t *testing.T) {
	calls := claudetest.Use(toolName, map[string]int{"source": 3}, map[string]string{"source": right}, map[string]string{})
	server, run := start(t, inTurn(calls, claudetest.Say("It verifies.")))
	answer := solve(t, run(), aware)
	if results := lastResults(server.Billed()[1]); !results[0].IsError || results[1].IsError || !results[2].IsError {
		t.Errorf("the results are %+v", results)
	}
	if answer.Source != right || answer.Checks != 1 {
		t.Errorf("got %+v, want the program that was checked", answer)
	}
}

func TestToolUseIsBounded(t *testing.T) {
	server, run := start(t, inTurn(verify(wrong)))
	answer := solve(t, run(), aware)
	billed := server.Billed()
	if len(billed) != maxRounds+1 || billed[maxRounds].ToolChoice.Type != "none" || answer.Checks != maxRounds || answer.Failure == "" {
		t.Errorf("got %+v after %d requests", answer, len(billed))
	}
}

func TestABadReplyFailsOnlyItsTask(t *testing.T) {
	for want, reply := range map[string]claudetest.Reply{
		"max_tokens": {Content: say(right).Content, StopReason: "max_tokens"},
		"refusal":    {StopReason: "refusal"},
		"empty":      {StopReason: "end_turn"},
		"too large":  {Status: 413},
	} {
		_, run := start(t, inTurn(reply))
		if answer := solve(t, run(), plain); !strings.Contains(answer.Failure, want) {
			t.Errorf("%s: got %+v", want, answer)
		}
	}
}

// The mock turns away a retry that comes too soon, so the count shows that none did.
func TestPassingErrorsAreRetriedWhenTheAPISays(t *testing.T) {
	var replies []claudetest.Reply
	for _, status := range []int{429, 529, 500, 429} {
		replies = append(replies, claudetest.Reply{Status: status, RetryAfter: 30 * time.Millisecond})
	}
	server, run := start(t, inTurn(append(replies, say(right))...))
	p := run()
	if answer := solve(t, p, plain); answer.Source != right || server.Calls() != 5 || !near(p.Spent, perReply) {
		t.Errorf("got %+v after %d calls, for $%v", answer, server.Calls(), p.Spent)
	}
}

func TestLastingErrorsStopTheRun(t *testing.T) {
	for _, c := range []struct {
		status, calls int
		want          string
	}{
		{400, 1, "invalid_request_error"}, {401, 1, "authentication_error"}, {402, 1, "billing_error"}, {403, 1, "permission_error"},
		{404, 1, "not_found_error"}, {504, 1, "timeout_error"}, {429, 1 + maxRetries, "rate_limit_error"}, {529, 1 + maxRetries, "overloaded_error"},
	} {
		server, run := start(t, inTurn(claudetest.Reply{Status: c.status, RetryAfter: time.Millisecond}))
		_, err := run().Solve(t.Context(), plain)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), claudetest.Key) || server.Calls() != c.calls {
			t.Errorf("status %d: got %v after %d calls", c.status, err, server.Calls())
		}
	}
}

func TestBudgetStopsMidConversationAndResumingPaysOnce(t *testing.T) {
	server, run := start(t, inTurn(verify(wrong), verify(right), say(right)))
	first := run()
	first.Budget = 0.05
	if _, err := first.Solve(t.Context(), aware); !errors.Is(err, provider.ErrBudget) || !near(first.Spent, perReply) {
		t.Fatalf("got %v for $%v", err, first.Spent)
	}
	second := run()
	answer := solve(t, second, aware)
	if answer.Source != right || answer.Checks != 2 || answer.Resumed || !near(second.Spent, 2*perReply) || !near(answer.Usage.Dollars, 3*perReply) {
		t.Errorf("got %+v for $%v", answer, second.Spent)
	}
	third := run()
	third.Budget = 0
	if answer := solve(t, third, aware); !answer.Resumed || answer.Source != right || server.Calls() != 3 {
		t.Errorf("got %+v after %d calls", answer, server.Calls())
	}
}

func TestAnInterruptKeepsTheReplyUnderWay(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	replies := inTurn(verify(right), say(right))
	server, run := start(t, func(r claudetest.Request) claudetest.Reply {
		interrupt()
		return replies(r)
	})
	if _, err := run().Solve(ctx, aware); !errors.Is(err, context.Canceled) || server.Calls() != 1 {
		t.Fatalf("got %v after %d calls", err, server.Calls())
	}
	if answer := solve(t, run(), aware); answer.Checks != 1 || server.Calls() != 2 {
		t.Errorf("got %+v after %d calls", answer, server.Calls())
	}
}

func TestAnInterruptEndsTheWaitForARetry(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	server, run := start(t, func(claudetest.Request) claudetest.Reply {
		interrupt()
		return claudetest.Reply{Status: 429, RetryAfter: 5 * time.Second}
	})
	if _, err := run().Solve(ctx, plain); !errors.Is(err, context.Canceled) || server.Calls() != 1 {
		t.Errorf("got %v after %d calls", err, server.Calls())
	}
}

func TestOnlyTheSameRequestReusesAReply(t *testing.T) {
	server, run := start(t, inTurn(say(right)))
	p, reworded := run(), plain
	reworded.Prompt += " Please."
	solve(t, p, plain)
	solve(t, p, reworded)
	solve(t, p, aware)
	p.Model = "claude-sonnet-5"
	solve(t, p, plain)
	kept, _ := filepath.Glob(filepath.Join(p.Store.Dir, "*"))
	for _, path := range kept {
		if err := os.WriteFile(path, []byte(`{"content": [`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if answer := solve(t, p, plain); answer.Source != right || server.Calls() != 5 {
		t.Errorf("got %+v after %d calls, want 5", answer, server.Calls())
	}
}

func TestEstimateMakesNoCallAndLeavesOutWhatIsKept(t *testing.T) {
	server, run := start(t, inTurn(say(right)))
	p := run()
	if one, many := p.Estimate(plain), p.Estimate(aware); !near(one.Dollars, 0.005003) || many.Dollars <= 3*one.Dollars || server.Calls() != 0 {
		t.Errorf("got %+v and %+v after %d calls", one, many, server.Calls())
	}
	solve(t, p, plain)
	if got := p.Estimate(plain); got != (provider.Usage{}) {
		t.Errorf("a kept answer is estimated at %+v", got)
	}
}

func TestPriceOf(t *testing.T) {
	for model, want := range map[string]Price{
		DefaultModel: {1, 5, 0}, "claude-haiku-4-5-20251001": {1, 5, 0}, "claude-sonnet-4-20250514": {3, 15, 0}, "claude-fable-5-2": {8, 40, 0},
		"claude-haiku-9": {}, "": {},
	} {
		if got, known := PriceOf(model); got != want || known != (want != Price{}) {
			t.Errorf("%q: got %v, %v", model, got, known)
		}
	}
}

func TestALongPromptCostsMoreWhereTheListSaysSo(t *testing.T) {
	price, _ := PriceOf("claude-haiku-5-5")
	if short, long := price.Of(100_000, 0), price.Of(200_000, 1_000_000); !near(short, 0.01) || !near(long, 2.6) {
		t.Errorf("got $%v and $%v", short, long)
	}
}

func TestAThinkingModelHasRoomToThink(t *testing.T) {
	thoughtful := verify(right)
	thoughtful.Content = append([]claudetest.Block{{Type: "thinking", Thinking: "Try it.", Signature: "signed"}}, thoughtful.Content...)
	server, run := start(t, inTurn(thoughtful, say(right)))
	p := run()
	without := p.Estimate(plain)
	p.Model = "claude-sonnet-5-5"
	if with := p.Estimate(plain); with.OutputTokens != without.OutputTokens+typicalThinking {
		t.Errorf("estimated %+v with thinking, and %+v without", with, without)
	}
	answer := solve(t, p, aware)
	if request := server.Billed()[0]; answer.Source != right || !near(p.Spent, 2*perReply) || request.MaxTokens != 32_000 || !request.Stream {
		t.Errorf("got %+v for $%v, from %+v", answer, p.Spent, request)
	}
	if again := solve(t, p, aware); !again.Resumed || again.Usage != answer.Usage || server.Calls() != 2 {
		t.Errorf("streamed replies were not kept: %+v after %d calls", again, server.Calls())
	}
}

func TestARequestThatMayHaveBeenBilledIsNotRepeated(t *testing.T) {
	lost := say(right)
	lost.Lost = true
	for _, model := range []string{DefaultModel, "claude-opus-5-5"} {
		server, run := start(t, inTurn(lost, say(right)))
		p := run()
		p.Model = model
		if _, err := p.Solve(t.Context(), plain); err == nil || server.Calls() != 1 {
			t.Errorf("%s: got %v after %d calls", model, err, server.Calls())
		}
	}
}
