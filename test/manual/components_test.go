package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"

	"github.com/rootspan/rootspan/connector/diagnosisconnector"
	"github.com/rootspan/rootspan/connector/trafficconnector"
	"github.com/rootspan/rootspan/exporter/alertmanagerexporter"
	"github.com/rootspan/rootspan/exporter/reportexporter"
	"github.com/rootspan/rootspan/extension/gatewayextension"
	"github.com/rootspan/rootspan/extension/leaderextension"
	"github.com/rootspan/rootspan/extension/storageextension"
	"github.com/rootspan/rootspan/processor/diagnosisprocessor"
	"github.com/rootspan/rootspan/receiver/clusterreceiver"
	"github.com/rootspan/rootspan/receiver/dumpreceiver"
	"github.com/rootspan/rootspan/receiver/leaderotlpreceiver"
)

var factories = map[string]component.Factory{
	"connector/diagnosisconnector":  diagnosisconnector.NewFactory(),
	"connector/trafficconnector":    trafficconnector.NewFactory(),
	"exporter/alertmanagerexporter": alertmanagerexporter.NewFactory(),
	"exporter/reportexporter":       reportexporter.NewFactory(),
	"extension/gatewayextension":    gatewayextension.NewFactory(),
	"extension/leaderextension":     leaderextension.NewFactory(),
	"extension/storageextension":    storageextension.NewFactory(),
	"processor/diagnosisprocessor":  diagnosisprocessor.NewFactory(),
	"receiver/clusterreceiver":      clusterreceiver.NewFactory(),
	"receiver/dumpreceiver":         dumpreceiver.NewFactory(),
	"receiver/leaderotlpreceiver":   leaderotlpreceiver.NewFactory(),
}

func TestEveryComponentHasAPage(t *testing.T) {
	for _, class := range []string{"receiver", "processor", "connector", "exporter", "extension"} {
		folders, err := os.ReadDir(filepath.Join(repository, class))
		require.NoError(t, err)
		for _, folder := range folders {
			assert.Contains(t, factories, class+"/"+folder.Name())
		}
	}
}

func componentPage(p *page, dir string, factory component.Factory) {
	files := p.source(dir)
	p.title(factory.Type().String()+" "+filepath.Dir(dir), "the package's comment and its Config")
	p.prose(files.comment())
	defaults := reflect.ValueOf(factory.CreateDefaultConfig()).Elem()
	if rows := p.settings(files, "Config", "", defaults); rows != nil {
		p.add("## Settings")
		p.table(append([][]string{{"Key", "Default", "Meaning"}}, rows...))
	}
	if _, err := os.Stat(filepath.Join(repository, dir, "documentation.md")); err == nil {
		p.add("[documentation.md](documentation.md) lists the component's own metrics.")
	}
}

func (p *page) settings(files source, typeName, prefix string, defaults reflect.Value) (rows [][]string) {
	for _, f := range files.fields(typeName, "mapstructure") {
		key, value := prefix+f.key, defaults.FieldByName(f.goName)
		if key == "" { // The Collector's HTTP settings stand beside the component's own.
			key = "endpoint"
		}
		rows = append(rows, []string{code(key), code(defaultText(value)), p.cell(f.comment)})
		if value.Kind() == reflect.Slice {
			key, value = key+"[]", reflect.Zero(value.Type().Elem())
		}
		rows = append(rows, p.settings(files, f.typeName, key+"::", value)...)
	}
	return rows
}

func defaultText(value reflect.Value) string {
	if length, isDuration := reflect.TypeAssert[time.Duration](value); isDuration && length != 0 {
		return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(length.String())
	}
	if kind := value.Kind(); kind == reflect.Struct || value.IsZero() && kind != reflect.Bool {
		return ""
	}
	return fmt.Sprint(value)
}
