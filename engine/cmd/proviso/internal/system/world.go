package system

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/run/tape"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
)

// A World is the tape.Host with real standard input, files and clock behind it.
type World struct {
	// Interactive shows each piece of output at once, and doesn't buffer it.
	Interactive bool

	input  *bufio.Reader
	output *bufio.Writer
	errors io.Writer
	args   []string
	dice   tape.Dice
	start  time.Time
}

// NewWorld makes the world of one run. Call Flush when that ends.
func NewWorld(seed uint64, args []string, output, errorOutput io.Writer) *World {
	return &World{
		input: bufio.NewReader(os.Stdin), output: bufio.NewWriter(output), errors: errorOutput,
		args: args, dice: tape.Dice(seed), start: time.Now(),
	}
}

// Flush writes out what the program has printed.
func (w *World) Flush() error { return w.output.Flush() }

// Perform does what r asks, for real.
func (w *World) Perform(r tape.Request) (v value.Value, err error) {
	switch r.Kind {
	case core.EffectPrint:
		if _, err = w.output.WriteString(r.Text(0)); err == nil && w.Interactive {
			err = w.Flush()
		}
	case core.EffectPrintError:
		if err = w.Flush(); err == nil {
			_, err = io.WriteString(w.errors, r.Text(0))
		}
	case core.EffectRandom, core.EffectRandomInt, core.EffectSeed:
		v = w.dice.Roll(r)
	case core.EffectClock:
		v = value.Float(time.Since(w.start).Seconds())
	case core.EffectNow:
		v = value.Int(max(0, time.Now().UnixMilli()))
	case core.EffectSleep:
		err = w.Flush()
		time.Sleep(time.Duration(min(max(r.Args[0].N, 0), math.MaxInt64/int64(time.Millisecond))) * time.Millisecond)
	case core.EffectReadLine:
		return w.readLine(r)
	case core.EffectReadFile:
		return readFile(r)
	case core.EffectFileExists:
		_, missing := os.Stat(r.Text(0))
		v = value.Bool(missing == nil)
	case core.EffectListDir:
		v = r.AnswerText(listDir(r.Text(0)))
	case core.EffectWriteFile:
		if err = os.WriteFile(r.Text(0), []byte(r.Text(1)), 0o666); err != nil {
			err = fmt.Errorf("can't write %s: %w", r.Text(0), reason(err))
		}
	case core.EffectArgs:
		v = r.AnswerList(w.args)
	case core.EffectEnv:
		v = r.AnswerText(os.Getenv(r.Text(0)))
	case core.EffectForeign:
		v = r.AnswerForeign()
	}
	if err != nil {
		return v, tape.IOError{Err: err}
	}
	return v, nil
}

func tooLarge(what string) error {
	return fmt.Errorf("%s is larger than the memory limit of %d MiB", what, vm.RunLimits.Memory>>20)
}

func (w *World) readLine(r tape.Request) (value.Value, error) {
	// A prompt must be out before the program waits for its answer.
	if w.input.Buffered() == 0 {
		if err := w.Flush(); err != nil {
			return value.Value{}, tape.IOError{Err: err}
		}
	}
	var line []byte
	for int64(len(line)) <= vm.RunLimits.Memory {
		piece, err := w.input.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case err == nil:
			return r.AnswerOption(strings.TrimSuffix(string(line[:len(line)-1]), "\r"), true), nil
		case errors.Is(err, io.EOF):
			return r.AnswerOption(string(line), len(line) > 0), nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return value.Value{}, tape.IOError{Err: fmt.Errorf("can't read standard input: %w", reason(err))}
		}
	}
	return value.Value{}, tooLarge("a line of input")
}

func readFile(r tape.Request) (value.Value, error) {
	path := r.Text(0)
	if path == "-" {
		path = "./-" // to a program it is a name like any other
	}
	text, err := readAtMost(path, vm.RunLimits.Memory+1)
	if int64(len(text)) > vm.RunLimits.Memory {
		return value.Value{}, tooLarge(path)
	}
	return r.AnswerOption(text, err == nil), nil
}

func listDir(path string) string {
	entries, err := os.ReadDir(path)
	if err != nil {
		return ""
	}
	var names strings.Builder
	for _, entry := range entries {
		names.WriteString(entry.Name())
		if entry.IsDir() {
			names.WriteByte('/')
		}
		names.WriteByte('\n')
	}
	return names.String()
}
