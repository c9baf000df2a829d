package site

import (
	"cmp"
	"slices"
	"strings"
)

// openingBytes is about as much of a page's markup as makes two screens.
const openingBytes = 4000

// mastheadLetters is about how many fit beside the title in the narrowest window that shows them.
const mastheadLetters = 60

// Description is what search engines and link previews say of the page.
func (v view) Description() string {
	if v.Page.URL == "" {
		return cmp.Or(v.Book.Description, v.Page.Summary)
	}
	return cmp.Or(v.Page.Summary, v.Book.Description)
}

// OpensWithWorkspace reports whether the page will want the engine as soon as it is shown.
func (v view) OpensWithWorkspace() bool {
	at := strings.Index(string(v.Body), `<div class="workspace`)
	return v.Examples != nil || 0 <= at && at < openingBytes
}

// Scripts lists the modules that the page runs.
func (v view) Scripts() []string {
	switch v.Page.URL {
	case embedURL:
		return []string{v.Assets.Embed}
	case playURL:
		return []string{v.Assets.Play, v.Assets.Frame}
	}
	return []string{v.Assets.Page, v.Assets.Frame}
}

// EarlyPreloads lists the modules that start the engine. They are fetched ahead of the editor's.
func (v view) EarlyPreloads() []string { return v.Assets.Imports[v.Assets.Early] }

// Preloads lists the other modules that the page needs at once. A browser would
// find them only one round trip after another.
func (v view) Preloads() []string {
	modules := v.Scripts()
	if v.OpensWithWorkspace() {
		modules = append(modules, v.EarlyPreloads()...)
	}
	scripts := len(modules)
	if v.Body != "" && v.OpensWithWorkspace() {
		modules = append(modules, v.Assets.Live)
	}
	for i := 0; i < len(modules); i++ {
		for _, imported := range v.Assets.Imports[modules[i]] {
			if !slices.Contains(modules, imported) {
				modules = append(modules, imported)
			}
		}
	}
	return modules[scripts:]
}

// Fonts lists the typefaces to fetch early: text that was set in a stand-in jumps when they come.
func (v view) Fonts() []string {
	if v.Page.URL == embedURL {
		return nil
	}
	return v.Assets.Fonts
}

// MastheadSections lists the sections, if there is room to link to them all.
func (v view) MastheadSections() []*section {
	letters := 0
	for _, s := range v.Book.Sections {
		letters += len(s.Title) + len("    ")
	}
	if letters > mastheadLetters {
		return nil
	}
	return v.Book.Sections
}
