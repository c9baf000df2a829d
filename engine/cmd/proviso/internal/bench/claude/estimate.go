package claude

import (
	"context"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/bench/provider"
)

// What an estimate assumes, in tokens but for the last two.
const (
	toolPreamble    = 1000
	typicalReply    = 1000
	typicalThinking = 4000
	typicalReport   = 300
	typicalRounds   = 2
	bytesPerToken   = 3
)

// Estimate guesses what an assignment would take, without any call. It is
// nothing for one whose last reply is in the Store.
func (p *Provider) Estimate(a provider.Assignment) provider.Usage {
	// A cancelled conversation goes as far as the Store takes it, and buys nothing.
	cancelled, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := p.Solve(cancelled, a); err == nil {
		return provider.Usage{}
	}
	input, requests := int64(len(a.Prompt)/bytesPerToken), 1
	if a.Condition == provider.ToolAware {
		input, requests = input+toolPreamble, 1+typicalRounds
	}
	output := int64(typicalReply)
	if p.thinks() {
		output += typicalThinking
	}
	var usage provider.Usage
	for range requests {
		usage.Add(provider.Usage{InputTokens: input, OutputTokens: output, Dollars: p.Price.Of(input, output)})
		input += output + typicalReport
	}
	return usage
}
