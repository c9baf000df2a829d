package exercise

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
)

var (
	validID   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	yamlError = regexp.MustCompile(`^yaml: line (\d+): (.*)`)

	commonFields = []string{"id", "title", "kind", "dialect", "prompt", "starter", "solution", "hints", "explanation"}
	otherFields  = []string{"cases", "results", "wrong", "accept", "search", "program"}
	kindsFields  = map[host.ExerciseKind][]string{
		host.FixExercise: {"cases", "results", "accept"}, host.ContractExercise: {"wrong", "accept"}, host.InputExercise: {"program"},
		host.ProveExercise: {"search"},
	}
)

// Parse reads one exercise: a file, or the body of a fence. It takes defaultID
// unless it has an id of its own. Each fault is an *Error, and they are joined.
func Parse(text []byte, origin Origin, defaultID string) (*Exercise, error) {
	root, err := document(text, origin)
	if err != nil {
		return nil, err
	}
	p := &parser{origin: origin}
	fields := p.mapping(root, slices.Concat(commonFields, otherFields)...)
	if fields.values == nil {
		return nil, errors.Join(p.problems...)
	}
	e := &Exercise{ID: defaultID, origin: origin, lines: fields.lines}
	if fields.values["id"] != nil || defaultID == "" {
		e.ID = p.required(fields, "id")
	}
	if e.ID != "" && !validID.MatchString(e.ID) {
		p.errorf(fields.lines["id"], "the id %q must be lower-case letters and digits, with single hyphens between them", e.ID)
	}
	e.Title = strings.TrimSpace(p.required(fields, "title"))
	e.Prompt = p.placed(p.required(fields, "prompt"), fields.values["prompt"])
	e.Explanation = p.placed(p.text(fields.values["explanation"]), fields.values["explanation"])
	for _, hint := range p.items(fields.values["hints"]) {
		e.Hints = append(e.Hints, p.placed(p.text(hint), hint))
	}
	e.Exercise = p.task(fields)
	return e, errors.Join(p.problems...)
}

func document(text []byte, origin Origin) (*yaml.Node, error) {
	var root, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&root)
	if errors.Is(err, io.EOF) {
		return nil, origin.errorf(1, "the exercise is empty")
	}
	if err == nil {
		if err = decoder.Decode(&next); errors.Is(err, io.EOF) {
			return root.Content[0], nil
		} else if err == nil {
			return nil, origin.errorf(next.Line, "there can be only one exercise here, and `---` starts another")
		}
	}
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if parts := yamlError.FindStringSubmatch(err.Error()); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		message = parts[2]
	}
	return nil, origin.errorf(line, "this isn't YAML: %s. Text that starts with a backtick or holds \": \" goes in quotes, or under `|`", message)
}

// A parser collects the faults of one exercise.
type parser struct {
	origin   Origin
	problems []error
}

func (p *parser) errorf(line int, format string, args ...any) {
	p.problems = append(p.problems, p.origin.errorf(line, format, args...))
}

// A mapping is a YAML mapping, by key. It has no values if its node is something else.
type mapping struct {
	line   int
	values map[string]*yaml.Node
	lines  map[string]int
}

func (p *parser) mapping(node *yaml.Node, known ...string) mapping {
	if node.Kind != yaml.MappingNode {
		p.errorf(node.Line, "expected fields, such as `%s:`", known[0])
		return mapping{}
	}
	m := mapping{node.Line, map[string]*yaml.Node{}, map[string]int{}}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case !slices.Contains(known, key.Value):
			p.errorf(key.Line, "there is no field `%s` here; use %s", key.Value, strings.Join(known, ", "))
		case m.values[key.Value] != nil:
			p.errorf(key.Line, "`%s` is given twice", key.Value)
		case value.Kind == yaml.AliasNode:
			m.values[key.Value], m.lines[key.Value] = value.Alias, key.Line
		default:
			m.values[key.Value], m.lines[key.Value] = value, key.Line
		}
	}
	return m
}

// text is a scalar as it was written, so that `0` and `true` are code like any other.
func (p *parser) text(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		p.errorf(node.Line, "expected text. If this is text, put it in quotes, or under `|`")
	}
	return node.Value
}

func (p *parser) placed(markdown string, node *yaml.Node) Text {
	if node == nil {
		return Text{}
	}
	text := Text{markdown, p.origin.Before + node.Line}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		text.Line++
	}
	return text
}

func (p *parser) required(m mapping, key string) string {
	node := m.values[key]
	if m.values != nil && (node == nil || node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) == "") {
		p.errorf(max(m.line, m.lines[key]), "`%s` is missing", key)
	}
	return p.text(node)
}

func (p *parser) items(node *yaml.Node) []*yaml.Node {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		p.errorf(node.Line, "expected a list, with `- ` before each item")
		return nil
	}
	return node.Content
}

// task reads the fields that grading needs.
func (p *parser) task(m mapping) host.Exercise {
	t := host.Exercise{Kind: host.ExerciseKind(p.required(m, "kind")), Dialect: p.required(m, "dialect")}
	if !slices.Contains([]engine.Dialect{"", engine.AILANG, engine.Ingle, engine.Calor}, engine.Dialect(t.Dialect)) {
		p.errorf(m.lines["dialect"], "there is no dialect %q; use ailang, ingle or calor", t.Dialect)
	}
	own, known := kindsFields[t.Kind]
	if !known {
		if t.Kind != "" {
			p.errorf(m.lines["kind"], "there is no kind %q; use fix, contract, input or prove", t.Kind)
		}
		return t
	}
	for _, field := range otherFields {
		if !slices.Contains(own, field) && m.values[field] != nil {
			p.errorf(m.lines[field], "an exercise of kind %s has no `%s`", t.Kind, field)
		}
	}
	t.Starter = p.required(m, "starter")
	if t.Kind == host.InputExercise {
		t.Program, t.Starter, t.Solution = p.required(m, "program"), strings.TrimSpace(t.Starter), strings.TrimSpace(p.required(m, "solution"))
		return t
	}
	if node := m.values["solution"]; node == nil || node.Kind == yaml.ScalarNode {
		t.Solution = p.required(m, "solution")
	} else {
		t.Solution = p.edited(t.Starter, node)
	}
	accept := p.choice(m, "accept", "proved", "tested")
	t.AcceptTested = accept == "tested" || accept == "" && t.Kind == host.ContractExercise
	t.SkipInference = p.choice(m, "search", "true", "false") == "false"
	t.Results = host.ExerciseResults(p.choice(m, "results", string(host.ExactResults), string(host.AnyResults)))
	if t.Results == "" && m.values["cases"] != nil {
		t.Results = host.ExactResults
	}
	for _, node := range p.items(m.values["cases"]) {
		t.Cases = append(t.Cases, p.text(node))
	}
	for _, node := range p.items(m.values["wrong"]) {
		t.Wrong = append(t.Wrong, p.wrongVersion(t.Starter, node))
	}
	// An editor would show the last line break as an empty line.
	t.Starter, t.Solution = strings.TrimRight(t.Starter, "\n"), strings.TrimRight(t.Solution, "\n")
	return t
}

// choice reads an optional field that is one of two words.
func (p *parser) choice(m mapping, key, one, other string) string {
	word := strings.ToLower(p.text(m.values[key])) // YAML has False as well as false
	if word != "" && word != one && word != other {
		p.errorf(m.lines[key], "`%s` is %s or %s, and not %q", key, one, other, word)
	}
	return word
}

func (p *parser) wrongVersion(starter string, node *yaml.Node) host.WrongVersion {
	m := p.mapping(node, "title", "find", "replace", "edits")
	wrong := host.WrongVersion{Title: p.required(m, "title")}
	switch edits := m.values["edits"]; {
	case edits == nil:
		wrong.Source = p.edit(starter, m)
	case m.values["find"] != nil || m.values["replace"] != nil:
		p.errorf(m.line, "give either `find` and `replace`, or `edits`")
	default:
		wrong.Source = p.edited(starter, edits)
	}
	return wrong
}

// edited applies one edit, or a list of them in order.
func (p *parser) edited(source string, edits *yaml.Node) string {
	list := []*yaml.Node{edits}
	if edits.Kind == yaml.SequenceNode {
		list = edits.Content
	}
	for _, node := range list {
		source = p.edit(source, p.mapping(node, "find", "replace"))
	}
	return source
}

func (p *parser) edit(source string, m mapping) string {
	find := p.required(m, "find")
	if m.values != nil && m.values["replace"] == nil {
		p.errorf(m.line, "`replace` is missing; write `replace: \"\"` to delete")
	}
	if n := strings.Count(source, find); find != "" && source != "" && n != 1 {
		p.errorf(m.lines["find"], "%q must occur once in the starter, but occurs %d times", find, n)
	}
	return strings.Replace(source, find, p.text(m.values["replace"]), 1)
}
