package builtin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"beadle/internal/adapters/model/builtin/bert"
	"beadle/internal/adapters/model/builtin/hub"
	"beadle/internal/adapters/model/builtin/tokenizer"
)

const (
	configFile    = "config.json"
	modulesFile   = "modules.json"
	poolingFile   = "1_Pooling/config.json"
	lengthFile    = "sentence_bert_config.json"
	promptsFile   = "config_sentence_transformers.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"

	// longestInput bounds the memory of attention, which grows with the square of the length.
	longestInput = 2048
)

// files are in the order of the pinned digests. The small ones show whether the large ones are worth fetching.
var files = []hub.File{
	{Path: configFile},
	{Path: modulesFile, Optional: true},
	{Path: poolingFile, Optional: true},
	{Path: lengthFile, Optional: true},
	{Path: promptsFile, Optional: true, Check: func(folder string) error { _, err := readUsage(folder); return err }},
	{Path: tokenizerFile},
	{Path: weightsFile},
}

// usage is how a model's files say that it is to be run.
type usage struct {
	config                     bert.Config
	pooling                    bert.Pooling
	limit                      int // of tokens in an input
	lower                      bool
	queryPrefix, passagePrefix string
}

// An encoder is a model that is ready to run.
type encoder struct {
	usage
	network   *bert.Model
	tokenizer *tokenizer.Tokenizer
}

func load(folder string) (*encoder, error) {
	u, err := readUsage(folder)
	if err != nil {
		return nil, err
	}
	e := &encoder{usage: u}
	vocabulary, err := os.ReadFile(filepath.Join(folder, tokenizerFile))
	if err != nil {
		return nil, err
	}
	if e.tokenizer, err = tokenizer.Parse(string(vocabulary)); err != nil {
		return nil, err
	}
	if e.tokenizer.Size > u.config.Words || e.tokenizer.PairRoom(u.limit) < 1 {
		return nil, errors.New("its tokenizer does not fit its weights")
	}
	weights, release, err := mapFile(filepath.Join(folder, weightsFile))
	if err != nil {
		return nil, err
	}
	if e.network, err = bert.Load(u.config, weights); err != nil {
		release()
		return nil, err
	}
	return e, nil
}

func (e *encoder) tokens(text string) []int32 {
	if e.lower {
		text = strings.ToLower(text)
	}
	return e.tokenizer.Tokens(text)
}

func readUsage(folder string) (u usage, err error) {
	var (
		modules []struct{ Type string }
		pooling map[string]any
		s       struct {
			Length  int  `json:"max_seq_length"`
			Lower   bool `json:"do_lower_case"`
			Prompts struct{ Query, Document, Passage string }
		}
	)
	for name, into := range map[string]any{configFile: &u.config, modulesFile: &modules, poolingFile: &pooling, lengthFile: &s, promptsFile: &s} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err == nil {
			err = json.Unmarshal(content, into)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return u, fmt.Errorf("its %s cannot be read: %w", name, err)
		}
	}
	for _, m := range modules {
		if kind := filepath.Ext(m.Type); kind != ".Transformer" && kind != ".Pooling" && kind != ".Normalize" {
			return u, fmt.Errorf("it has the module %s, which cannot be run", m.Type)
		}
	}
	if u.pooling, err = poolingOf(pooling); err != nil {
		return u, err
	}
	u.limit, u.lower = min(cmp.Or(s.Length, longestInput), longestInput, u.config.MaxTokens()), s.Lower
	u.queryPrefix, u.passagePrefix = s.Prompts.Query, cmp.Or(s.Prompts.Document, s.Prompts.Passage)
	return u, u.config.Check()
}

func poolingOf(config map[string]any) (bert.Pooling, error) {
	// Newer files name the mode, and older ones have a flag for each.
	mode, _ := config["pooling_mode"].(string)
	for key, value := range config {
		if flag, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			mode += flag
		}
	}
	switch {
	case mode == "cls" || mode == "cls_token":
		return bert.First, nil
	case config == nil, (mode == "mean" || mode == "mean_tokens") && config["include_prompt"] != false:
		return bert.Mean, nil
	}
	return 0, errors.New("its pooling is neither the first token nor the mean of all, so it cannot be run")
}
