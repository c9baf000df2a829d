package main

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/site"
	"github.com/proviso-verify/proviso/site/shares"
)

var oneBook = takes(0, 1, "at most one folder of Markdown")

func (a *app) log(message string) { a.complain(errors.New(message)) }

func (a *app) serveCommand() *cobra.Command {
	options := site.ServeOptions{Ready: func(url string) { a.print("serving on " + url + "\n") }, Log: a.log}
	command := &cobra.Command{
		Use:   "serve [BOOK]",
		Short: "Serve the book and the playground, or a book of your own",
		Long: `Serve the book and the playground, with short links. BOOK is a folder of
Markdown to serve instead: it is rebuilt whenever it changes, and open pages
reload themselves.`,
		Args: oneBook,
		RunE: func(command *cobra.Command, args []string) error {
			if options.ShareRate < 1 {
				return usageError{errors.New("--share-rate must be at least 1")}
			}
			if len(args) > 0 {
				options.Book = args[0]
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once
			return site.Serve(ctx, options)
		},
	}
	command.Flags().StringVar(&options.Addr, "addr", site.DefaultAddr, "listen on this `host:port`")
	command.Flags().StringVar(&options.Data, "data", "", "keep short links in this `folder` (default: in your data folder)")
	command.Flags().IntVar(&options.ShareRate, "share-rate", shares.PerMinute, "short links that one address may make in a minute")
	command.Flags().Func("trust-proxy", "believe X-Forwarded-For from this `address` or network; may be repeated", func(text string) error {
		if address, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(address, address.BitLen()).String()
		}
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return errors.New("it must be an address such as 127.0.0.1, or a network such as 10.0.0.0/8")
		}
		options.Proxies = append(options.Proxies, network)
		return nil
	})
	return command
}

func (a *app) buildCommand() *cobra.Command {
	options := site.BuildOptions{Log: a.log}
	command := &cobra.Command{
		Use:   "build --out DIR [BOOK]",
		Short: "Write the book and the playground as a static site",
		Args:  oneBook,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				options.Book = args[0]
			}
			if err := site.Build(options); err != nil {
				return err
			}
			a.print("wrote the site to " + terminal.Escape(options.Out) + "\n")
			return nil
		},
	}
	command.Flags().StringVar(&options.Out, "out", "", "write the site to this `folder`")
	command.Flags().StringVar(&options.Base, "base", "", "the `URL` or path at which the site will be published")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}
