// Package claude solves benchmark tasks with a model of Anthropic's, which may
// have the verifier as a tool.
package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/compat"
	"github.com/proviso-verify/proviso/engine/internal/driver"
)

const (
	toolName  = "ai_check"
	maxRounds = 8 // of tool use in one task
)

// A Provider holds a conversation for each assignment. Its address and
// credentials come from the environment, as the SDK reads it.
type Provider struct {
	Model  string
	Price  Price
	Budget float64 // dollars; replies from the Store are free
	Store  provider.Store

	Spent    float64
	messages *anthropic.MessageService
}

// Solve implements provider.Provider.
func (p *Provider) Solve(ctx context.Context, a provider.Assignment) (provider.Answer, error) {
	request := p.opening(a)
	answer, lastChecked := provider.Answer{Resumed: true}, ""
	for round := 0; ; round++ {
		if round == maxRounds && len(request.Tools) > 0 {
			request.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{}
		}
		reply, err := p.ask(ctx, a, request, &answer)
		if refusal, ok := errors.AsType[*anthropic.Error](err); ok && refusal.StatusCode == http.StatusRequestEntityTooLarge {
			answer.Failure = "the conversation grew too large for the API"
			return answer, nil
		} else if err != nil {
			return provider.Answer{}, err
		}
		var results []anthropic.ContentBlockParamUnion
		if reply.StopReason == anthropic.StopReasonToolUse && round < maxRounds {
			results = useTools(a, reply, &answer, &lastChecked)
		}
		if len(results) == 0 {
			answer.Source, answer.Failure = solution(a, reply, lastChecked)
			return answer, nil
		}
		request.Messages = append(request.Messages, reply.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func (p *Provider) opening(a provider.Assignment) anthropic.MessageNewParams {
	request := anthropic.MessageNewParams{Model: anthropic.Model(p.Model), MaxTokens: p.maxTokens()}
	prompt := a.Prompt + "\nEnd your answer with the whole program, in one fenced block.\n"
	if a.Condition == provider.ToolAware {
		prompt += "First verify its contracts with the " + toolName + " tool, and fix what that finds.\n"
		request.Tools = []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{
			Name:        toolName,
			Description: anthropic.String("Compile a program and verify its contracts. Gives JSON with any errors, and a verdict or a counterexample for each function."),
			InputSchema: anthropic.ToolInputSchemaParam{
				Properties: map[string]any{"source": map[string]string{"type": "string", "description": "The whole program."}},
				Required:   []string{"source"},
			},
		}}}
	}
	request.Messages = []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))}
	return request
}

// useTools answers each of a reply's calls, as the API demands.
func useTools(a provider.Assignment, reply *anthropic.Message, answer *provider.Answer, lastChecked *string) (results []anthropic.ContentBlockParamUnion) {
	for _, block := range reply.Content {
		if block.Type != "tool_use" {
			continue
		}
		source, report, err := check(a, block)
		if err != nil {
			report = err.Error()
		} else {
			answer.Checks, *lastChecked = answer.Checks+1, source
		}
		results = append(results, anthropic.NewToolResultBlock(block.ID, report, err != nil))
	}
	return results
}

func check(a provider.Assignment, call anthropic.ContentBlockUnion) (source, report string, err error) {
	if call.Name != toolName || a.Condition != provider.ToolAware {
		return "", "", fmt.Errorf("there is no tool named %q", call.Name)
	}
	var input struct{ Source string }
	if json.Unmarshal(call.Input, &input) != nil || input.Source == "" {
		return "", "", errors.New("`source` must be a string that holds the program")
	}
	report, _, err = compat.AICheck(a.FileName(), driver.Load(a.FileName(), input.Source, "")).JSON(compat.AIPolicy{})
	return input.Source, report, err
}

// solution reads a conversation's last reply. One that shows no program stands
// by the last that was checked.
func solution(a provider.Assignment, reply *anthropic.Message, lastChecked string) (source, failure string) {
	var text strings.Builder
	for _, block := range reply.Content {
		text.WriteString(block.Text)
	}
	switch {
	case reply.StopReason != anthropic.StopReasonEndTurn:
		return "", fmt.Sprintf("the model stopped without finishing (%s)", reply.StopReason)
	case lastChecked != "" && !strings.Contains(text.String(), "```"):
		return lastChecked, ""
	case strings.TrimSpace(text.String()) == "":
		return "", "the model's reply is empty"
	}
	return a.Program(text.String()), ""
}

// ask gets the reply to a request, and adds its usage to the answer. Each reply
// is kept, and the verifier is deterministic, so a conversation that was cut
// short asks the same questions again and pays only for the new ones.
func (p *Provider) ask(ctx context.Context, a provider.Assignment, request anthropic.MessageNewParams, answer *provider.Answer) (*anthropic.Message, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply := p.kept(a, body)
	if reply == nil {
		answer.Resumed = false
		if reply, err = p.buy(ctx, request, len(body)); err != nil {
			return nil, err
		}
		if err := p.Store.Put(keyOf(a, body), []byte(reply.RawJSON())); err != nil {
			return nil, err
		}
	}
	answer.Usage.Add(p.usage(reply))
	return reply, nil
}

func keyOf(a provider.Assignment, body []byte) provider.Key {
	return provider.KeyOf("claude", os.Getenv("ANTHROPIC_BASE_URL"), a.ID, string(body))
}

func (p *Provider) kept(a provider.Assignment, body []byte) *anthropic.Message {
	var reply anthropic.Message
	if json.Unmarshal(p.Store.Get(keyOf(a, body)), &reply) != nil || reply.StopReason == "" {
		return nil
	}
	return &reply
}

// usage needs no price for cached tokens, since no request asks for caching.
func (p *Provider) usage(reply *anthropic.Message) provider.Usage {
	input, output := reply.Usage.InputTokens, reply.Usage.OutputTokens
	return provider.Usage{InputTokens: input, OutputTokens: output, Dollars: p.Price.Of(input, output)}
}

// Ceiling is the most that a request of some bytes can cost. A token is at
// least a byte, and the API adds a preamble about tools.
func (p *Provider) Ceiling(size int) float64 {
	return p.Price.Of(int64(size)+toolPreamble, p.maxTokens())
}

func (p *Provider) buy(ctx context.Context, request anthropic.MessageNewParams, size int) (*anthropic.Message, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if most := p.Ceiling(size); p.Spent+most > p.Budget {
		return nil, fmt.Errorf("%w: $%.4f of $%g is spent, and the next request could cost $%.4f", provider.ErrBudget, p.Spent, p.Budget, most)
	}
	reply, err := p.send(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case reply == nil || reply.StopReason == "":
		return nil, errors.New("the API's reply is not a message")
	}
	p.Spent += p.usage(reply).Dollars
	return reply, nil
}
