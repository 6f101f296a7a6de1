package cli

import (
	"fmt"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (completionCmd) Help() string {
	return "Add one of these to your shell's start-up file:\n\n" +
		"  eval \"$(beadle completion bash)\"\n  eval \"$(beadle completion zsh)\"\n  beadle completion fish | source\n" +
		"  beadle completion powershell | Out-String | Invoke-Expression"
}

// Each script has the shell ask [completeCmd], and offer files where that has nothing. The library's own scripts
// are only for the login shell, offer no files, and hold the binary's path, which an upgrade may change.
const (
	bashCompletion = "complete -o default -C 'beadle complete --' beadle\n"
	zshCompletion  = `_beadle() {
  local -a found=(${(f)"$(COMP_LINE="${words[1,CURRENT-1]} $PREFIX" beadle complete)"})
  compadd -a found || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _beadle beadle
`
	fishCompletion = `function __beadle_complete
    COMP_LINE=(commandline -cp | string collect) beadle complete | string match -r '.+'
    or __fish_complete_path (commandline -ct)
end
complete -c beadle -f -a '(__beadle_complete)'
`
	powerShellCompletion = `Register-ArgumentCompleter -Native -CommandName beadle -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $env:COMP_LINE = $command.Extent.Text.PadRight($length).Substring(0, $length)
    beadle complete | Where-Object { $_ }
    Remove-Item Env:COMP_LINE
}
`
)

func (c completionCmd) Run(p *Program) error {
	scripts := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion, "powershell": powerShellCompletion}
	_, err := fmt.Fprint(p.Out, scripts[c.Shell])
	return err
}

// completeCmd prints the ways to finish the line in COMP_LINE. As a command of its own, it costs the others nothing.
type completeCmd struct {
	Words []string `arg:"" optional:""` // which bash adds, and the line already has
}

func (completeCmd) Run(command *kong.Context) (err error) {
	kongplete.Complete(command.Kong, kongplete.WithErrorHandler(func(failure error) { err = failure }))
	return err
}
