// Package claudetest is a local stand-in for Anthropic's Messages API. It turns
// away what the API's documentation says is turned away, in the same form, and
// gives scripted replies to the rest.
package claudetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Key is the one key that a Server accepts.
const Key = "made-up-key"

// A Request is the body of a call.
type Request struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Stream    bool
	Messages  []Message
	Tools     []struct {
		Name   string
		Schema struct{ Type string } `json:"input_schema"`
	}
	ToolChoice struct{ Type string } `json:"tool_choice"`
}

// A Message is one turn of a conversation.
type Message struct {
	Role    string
	Content []Block
}

// A Block is a part of a message.
type Block struct {
	Type      string  `json:"type"`
	Text      string  `json:"text,omitempty"`
	Thinking  string  `json:"thinking,omitempty"`
	Signature string  `json:"signature,omitempty"`
	ID        string  `json:"id,omitempty"`
	Name      string  `json:"name,omitempty"`
	Input     any     `json:"input,omitempty"`
	ToolUseID string  `json:"tool_use_id,omitempty"`
	Content   []Block `json:"content,omitempty"`
	IsError   bool    `json:"is_error,omitempty"`
}

// Prompt is the text that opened the conversation.
func (r Request) Prompt() string { return r.Messages[0].Content[0].Text }

// A Reply is a message or, if Status is set, the documented error of that status.
type Reply struct {
	Content    []Block
	StopReason string
	Status     int
	RetryAfter time.Duration
	// Lost bills the request, and drops the connection before the reply is whole.
	Lost bool
}

// Say is a reply that ends the model's turn.
func Say(text string) Reply {
	return Reply{Content: []Block{{Type: "text", Text: text}}, StopReason: "end_turn"}
}

// Use is a reply that calls a tool once for each input.
func Use(tool string, inputs ...any) Reply {
	reply := Reply{StopReason: "tool_use"}
	for _, input := range inputs {
		reply.Content = append(reply.Content, Block{Type: "tool_use", Name: tool, Input: input})
	}
	return reply
}

// The tokens that every reply is billed for.
const InputTokens, OutputTokens = 1000, 2000

// A Server listens on the loopback interface.
type Server struct {
	*httptest.Server
	script func(Request) Reply

	mu        sync.Mutex
	calls     int
	billed    []Request
	notBefore time.Time
}

// New starts a server whose replies come from script, one at a time.
func New(script func(Request) Reply) *Server {
	s := &Server{script: script}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Calls counts every request that has arrived.
func (s *Server) Calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls
}

// Billed lists the requests that got a message.
func (s *Server) Billed() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.billed)
}

var errorTypes = map[int]string{
	400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
	404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 500: "api_error",
	504: "timeout_error", 529: "overloaded_error",
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	id := "req_" + strconv.Itoa(s.calls)
	w.Header().Set("Request-Id", id)
	w.Header().Set("Content-Type", "application/json")
	request, status, message := s.admit(r)
	var reply Reply
	if status == http.StatusOK {
		if reply = s.script(request); reply.Status != 0 {
			status, message, s.notBefore = reply.Status, "a scripted failure", time.Now().Add(reply.RetryAfter)
		}
	}
	body := map[string]any{"type": "error", "request_id": id, "error": map[string]string{"type": errorTypes[status], "message": message}}
	switch {
	case status == http.StatusOK:
		s.billed = append(s.billed, request)
		body = s.message(request, reply)
		if request.Stream {
			stream(w, body, reply.Lost)
			return
		}
		if reply.Lost {
			panic(http.ErrAbortHandler)
		}
	case status == http.StatusTooManyRequests || reply.RetryAfter > 0:
		w.Header().Set("Retry-After", fmt.Sprintf("%.3f", max(0, time.Until(s.notBefore).Seconds())+0.001))
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func (s *Server) message(request Request, reply Reply) map[string]any {
	content := append([]Block{}, reply.Content...)
	for i := range content {
		if content[i].Type == "tool_use" {
			content[i].ID = fmt.Sprintf("toolu_%d_%d", s.calls, i)
		}
	}
	return map[string]any{
		"id": "msg_" + strconv.Itoa(s.calls), "type": "message", "role": "assistant", "model": request.Model,
		"content": content, "stop_reason": reply.StopReason, "stop_sequence": nil,
		"usage": map[string]int{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

// stream sends a message as server-sent events, each block whole.
func stream(w http.ResponseWriter, message map[string]any, lost bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event map[string]any) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data) // the client may have gone
	}
	blocks, stop := message["content"].([]Block), message["stop_reason"]
	message["content"], message["stop_reason"] = []Block{}, nil
	message["usage"] = map[string]int{"input_tokens": InputTokens, "output_tokens": 1}
	send("message_start", map[string]any{"message": message})
	for i, block := range blocks {
		send("content_block_start", map[string]any{"index": i, "content_block": block})
		send("content_block_stop", map[string]any{"index": i})
	}
	send("message_delta", map[string]any{"delta": map[string]any{"stop_reason": stop}, "usage": map[string]int{"output_tokens": OutputTokens}})
	if !lost {
		send("message_stop", map[string]any{})
	}
}

func (s *Server) admit(r *http.Request) (request Request, status int, message string) {
	const maxBytes = 32 << 20
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBytes+1))
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		return request, 404, "no such endpoint"
	case r.Header.Get("X-Api-Key") != Key && r.Header.Get("Authorization") != "Bearer "+Key:
		return request, 401, "invalid x-api-key"
	case r.Header.Get("Anthropic-Version") == "":
		return request, 400, "anthropic-version: header is required"
	case len(body) > maxBytes:
		return request, 413, "the request is too large"
	case time.Now().Before(s.notBefore):
		return request, 429, "retried before Retry-After had passed"
	case err != nil || json.Unmarshal(body, &request) != nil:
		return request, 400, "the body is not valid JSON"
	case !strings.HasPrefix(request.Model, "claude-"):
		return request, 404, "model: " + request.Model
	}
	if flaw := request.flaw(); flaw != "" {
		return request, 400, flaw
	}
	return request, http.StatusOK, ""
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r Request) flaw() string {
	if r.MaxTokens < 1 || len(r.Messages) == 0 {
		return "max_tokens and messages are required"
	}
	for _, tool := range r.Tools {
		if !toolName.MatchString(tool.Name) || tool.Schema.Type != "object" {
			return "a tool needs a plain name, and the schema of an object"
		}
	}
	if r.ToolChoice.Type != "" && len(r.Tools) == 0 {
		return "tool_choice may only be given with tools"
	}
	var unanswered []string
	for i, message := range r.Messages {
		if len(message.Content) == 0 || message.Role != []string{"user", "assistant"}[i%2] {
			return fmt.Sprintf("messages.%d: empty, or out of turn", i)
		}
		var calls, results []string
		for _, block := range message.Content {
			switch {
			case block.Type == "tool_use":
				calls = append(calls, block.ID)
			case block.Type == "tool_result":
				results = append(results, block.ToolUseID)
			case block.Type == "thinking" && block.Signature == "":
				return fmt.Sprintf("messages.%d: a thinking block must come back with its signature", i)
			case block.Type == "text" && block.Text == "":
				return fmt.Sprintf("messages.%d: text blocks must not be empty", i)
			}
		}
		if !slices.Equal(results, unanswered) {
			return fmt.Sprintf("messages.%d: each tool_use needs a tool_result in the next message", i)
		}
		unanswered = calls
	}
	return ""
}
