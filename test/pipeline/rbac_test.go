package pipeline

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARoleForOneAccountLeavesThatOfAnother(t *testing.T) {
	t.Parallel()
	namespace := cluster.Namespace(t, "accounts")
	kubectl := func(args ...string) {
		command := exec.CommandContext(t.Context(), "kubectl", append(args, "--kubeconfig", cluster.Kubeconfig)...)
		command.Env = []string{"HOME=" + t.TempDir()}
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	for _, args := range [][]string{{namespace + ":collector"}, {namespace + ":ci", "-n", namespace}} {
		printed := start(t, append([]string{"rbac", "--service-account"}, args...)...).exits(0)
		kubectl("apply", "-f", write(t, printed.stdout.String()))
	}
	kubectl("auth", "can-i", "list", "pods", "-A", "--as", "system:serviceaccount:"+namespace+":collector")
	kubectl("auth", "can-i", "list", "pods", "-n", namespace, "--as", "system:serviceaccount:"+namespace+":ci")
}
