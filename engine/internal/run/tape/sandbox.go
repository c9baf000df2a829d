package tape

import (
	"maps"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
)

// Dice answers the random effects from a seed, alike on every platform. The
// state is the seed: Dice(7) is ready to use.
type Dice uint64

// Roll answers an EffectRandom, EffectRandomInt or EffectSeed.
func (d *Dice) Roll(r Request) value.Value {
	switch r.Kind {
	case core.EffectSeed:
		*d = Dice(r.Args[0].N)
		return value.Value{}
	case core.EffectRandomInt:
		lo, hi := r.Args[0].N, r.Args[1].N
		offset := d.next()
		if count := uint64(hi-lo) + 1; count != 0 {
			offset, _ = bits.Mul64(offset, count)
		}
		return value.Int(lo + int64(offset))
	}
	return value.Float(float64(d.next()>>11) / (1 << 53))
}

// next is one step of the SplitMix64 generator.
func (d *Dice) next() uint64 {
	*d += 0x9E3779B97F4A7C15
	z := uint64(*d)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// sandboxEpoch is where the virtual calendar starts: 2024-01-01, in milliseconds.
const sandboxEpoch = 1_704_067_200_000

// A Sandbox is a host with nothing real behind it. The zero value is ready to
// use, and each serves one run. Its clock moves a millisecond at each reading,
// and by the time asked for at each sleep.
type Sandbox struct {
	Dice  Dice
	Input string            // standard input not yet read
	Files map[string]string // by path, with "/" between folders; never changed
	Args  []string
	Env   map[string]string

	Output  strings.Builder   // what the run printed
	Errors  strings.Builder   // what it printed to standard error
	Written map[string]string // the files it wrote, which later reads see

	elapsed  int64                       // milliseconds
	given    map[string]string           // Files, by plain path
	appended map[string]*strings.Builder // of the files in Written that were last appended to
}

// Perform answers r from the sandbox's own state.
func (s *Sandbox) Perform(r Request) (value.Value, error) {
	switch r.Kind {
	case core.EffectPrint:
		s.Output.WriteString(r.Text(0))
	case core.EffectPrintError:
		s.Errors.WriteString(r.Text(0))
	case core.EffectRandom, core.EffectRandomInt, core.EffectSeed:
		return s.Dice.Roll(r), nil
	case core.EffectClock:
		return value.Float(float64(s.wait(1)) / 1000), nil
	case core.EffectNow:
		return value.Int(sandboxEpoch + s.wait(1)), nil
	case core.EffectSleep:
		s.wait(r.Args[0].N)
	case core.EffectReadLine:
		return r.AnswerOption(s.readLine()), nil
	case core.EffectReadFile:
		return r.AnswerOption(s.readFile(r.Text(0))), nil
	case core.EffectFileExists:
		_, found := s.readFile(r.Text(0))
		return value.Bool(found || s.listDir(r.Text(0)) != ""), nil
	case core.EffectListDir:
		return r.AnswerText(s.listDir(r.Text(0))), nil
	case core.EffectWriteFile, core.EffectAppendFile:
		s.write(plainPath(r.Text(0)), r.Text(1), r.Kind == core.EffectAppendFile)
	case core.EffectArgs:
		return r.AnswerList(s.Args), nil
	case core.EffectEnv:
		text, set := s.Env[r.Text(0)]
		return r.AnswerOption(text, set), nil
	case core.EffectAny:
		return value.Value{}, r.NotPerformed()
	case core.EffectForeign:
		return r.AnswerForeign(), nil
	}
	return value.Value{}, nil
}

// wait moves the clock on, as far as it can go, and reads it.
func (s *Sandbox) wait(milliseconds int64) int64 {
	s.elapsed += min(max(milliseconds, 0), math.MaxInt64-sandboxEpoch-s.elapsed)
	return s.elapsed
}

func (s *Sandbox) readLine() (string, bool) {
	if s.Input == "" {
		return "", false
	}
	line, rest, ended := strings.Cut(s.Input, "\n")
	s.Input = rest
	if ended {
		line = strings.TrimSuffix(line, "\r")
	}
	return line, true
}

func (s *Sandbox) readFile(name string) (string, bool) {
	name = plainPath(name)
	if text, found := s.Written[name]; found {
		return text, true
	}
	if s.given == nil {
		s.given = map[string]string{}
		for _, spelling := range slices.Sorted(maps.Keys(s.Files)) {
			s.given[plainPath(spelling)] = s.Files[spelling]
		}
	}
	text, found := s.given[name]
	return text, found
}

func (s *Sandbox) write(name, text string, appending bool) {
	if s.Written == nil {
		s.Written, s.appended = map[string]string{}, map[string]*strings.Builder{}
	}
	if !appending {
		s.Written[name] = text
		delete(s.appended, name)
		return
	}
	file := s.appended[name]
	if file == nil {
		earlier, _ := s.readFile(name)
		file = &strings.Builder{}
		file.WriteString(earlier)
		s.appended[name] = file
	}
	file.WriteString(text)
	s.Written[name] = file.String()
}

func (s *Sandbox) listDir(name string) string {
	if name == "" {
		return ""
	}
	folder := strings.TrimSuffix(plainPath(name), "/") + "/"
	if folder == "./" {
		folder = ""
	}
	var lines []string
	for _, files := range []map[string]string{s.Files, s.Written} {
		for file := range files {
			rest, inside := strings.CutPrefix(plainPath(file), folder)
			if slash := strings.IndexByte(rest, '/'); slash >= 0 {
				rest = rest[:slash+1]
			}
			if inside && rest != "" && rest != "/" {
				lines = append(lines, rest+"\n")
			}
		}
	}
	slices.SortFunc(lines, func(a, b string) int {
		return strings.Compare(strings.TrimRight(a, "/\n")+"\x00"+a, strings.TrimRight(b, "/\n")+"\x00"+b)
	})
	return strings.Join(slices.Compact(lines), "")
}

// plainPath gives all spellings of a path one form.
func plainPath(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(name)
}
