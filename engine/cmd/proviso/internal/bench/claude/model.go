package claude

import (
	"strings"
	"time"
)

// DefaultModel is the model of the published AILANG study.
const DefaultModel = "claude-haiku-4-5"

// PriceSource is where the built-in prices come from.
const PriceSource = "https://platform.claude.com/docs/en/about-claude/pricing"

// A Price is in US dollars per million tokens.
type Price struct {
	Input, Output float64
	// LongFactor, if set, multiplies both in a request of more than longPrompt input tokens.
	LongFactor float64
}

const longPrompt = 100_000

// Of is what one request costs, in dollars.
func (p Price) Of(input, output int64) float64 {
	dollars := (float64(input)*p.Input + float64(output)*p.Output) / 1e6
	if p.LongFactor > 0 && input > longPrompt {
		dollars *= p.LongFactor
	}
	return dollars
}

// PriceOf gives the list price of a model or of a dated snapshot of it. It never
// guesses from a family's name, since the budget would then mean nothing.
func PriceOf(model string) (Price, bool) {
	switch shortName(model) {
	case "haiku-4-5":
		return Price{Input: 1, Output: 5}, true
	case "haiku-5-5":
		return Price{Input: 0.1, Output: 0.5, LongFactor: 5}, true
	case "sonnet-4", "sonnet-4-5", "sonnet-4-6":
		return Price{Input: 3, Output: 15}, true
	case "sonnet-5", "sonnet-5-5", "sonnet-5-6":
		return Price{Input: 2, Output: 10}, true
	case "opus-4-5", "opus-4-6", "opus-4-7", "opus-4-8", "opus-5":
		return Price{Input: 5, Output: 25}, true
	case "opus-5-5", "opus-5-6":
		return Price{Input: 4, Output: 20}, true
	case "fable-5", "fable-5-1", "mythos-5", "mythos-5-1":
		return Price{Input: 10, Output: 50}, true
	case "fable-5-2":
		return Price{Input: 8, Output: 40}, true
	}
	return Price{}, false
}

// shortName is a model's id without "claude-" and without a snapshot's date.
func shortName(model string) string {
	if dash := strings.LastIndexByte(model, '-'); dash >= 0 {
		if _, err := time.Parse("20060102", model[dash+1:]); err == nil {
			model = model[:dash]
		}
	}
	return strings.TrimPrefix(model, "claude-")
}

// thinks reports whether the model thinks without being asked to, as all do from the
// fifth generation on. Thinking is billed as output, and counts against a reply's limit.
func (p *Provider) thinks() bool {
	family, version, _ := strings.Cut(shortName(p.Model), "-")
	generation, _, _ := strings.Cut(version, "-")
	return family != "3" && generation != "4"
}

// maxTokens is the limit on one reply.
func (p *Provider) maxTokens() int64 {
	if p.thinks() {
		return 32_000
	}
	return 8192
}
