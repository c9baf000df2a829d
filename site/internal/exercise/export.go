package exercise

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostExportBytes is the page's own limit on a file to import.
const mostExportBytes = 16 << 20

// Work is what a reader has saved of one exercise. The manual's page on exercises describes it.
type Work struct {
	Answer string
	Solved any // the answer that the reader's browser says last passed; a mere `true` counts for nothing
}

// ReadExport gives the work in a file that the page's Export made, by exercise.
func ReadExport(name string) (map[string]Work, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), mostExportBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > mostExportBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", mostExportBytes>>20)
	}
	var export struct {
		Format    string
		Version   int
		Exercises map[string]Work
	}
	switch err := json.Unmarshal(text, &export); {
	case export.Format != "proviso-exercises":
		return nil, errors.New("it is not a whole file that Export made")
	case export.Version > 1:
		return nil, errors.New("it was made by a newer version of proviso")
	case err != nil || export.Version != 1 || export.Exercises == nil:
		return nil, errors.New("it is damaged")
	}
	return export.Exercises, nil
}
