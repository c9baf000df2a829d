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
	// WritesDisk lets the program write real files. Without it they are kept in memory, where later reads see them.
	WritesDisk bool

	input  *bufio.Reader
	output *bufio.Writer
	errors io.Writer
	args   []string
	dice   tape.Dice
	start  time.Time
	files  overlay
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
		return w.readFile(r)
	case core.EffectFileExists:
		v = value.Bool(w.files.exists(r.Text(0)))
	case core.EffectListDir:
		v = r.AnswerText(w.files.list(r.Text(0)))
	case core.EffectWriteFile, core.EffectAppendFile:
		err = w.writeFile(r.Text(0), r.Text(1), r.Kind == core.EffectAppendFile)
	case core.EffectArgs:
		v = r.AnswerList(w.args)
	case core.EffectEnv:
		v = r.AnswerOption(os.LookupEnv(r.Text(0)))
	case core.EffectAny:
		return v, r.NotPerformed()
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

func (w *World) readFile(r tape.Request) (value.Value, error) {
	text, err := w.files.read(r.Text(0))
	if int64(len(text)) > vm.RunLimits.Memory {
		return value.Value{}, tooLarge(r.Text(0))
	}
	return r.AnswerOption(text, err == nil), nil
}

func (w *World) writeFile(path, text string, appending bool) error {
	if !w.WritesDisk {
		w.files.write(path, text, appending)
	} else if err := writeDisk(path, text, appending); err != nil {
		return fmt.Errorf("can't write %s: %w", path, reason(err))
	}
	return nil
}

func writeDisk(path, text string, appending bool) error {
	mode := os.O_TRUNC
	if appending {
		mode = os.O_APPEND
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// Unwritten lists the files that were kept in memory, in the order in which the program first wrote them.
func (w *World) Unwritten() []string { return w.files.names }
