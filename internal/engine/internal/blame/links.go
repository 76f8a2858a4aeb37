package blame

// A link returns the findings that could have caused a finding, and says through what.
type link func(*graph, *finding) (candidates []*finding, through string)

// links is tried in order, each link for every finding before the next. Where
// two findings could each be blamed on the other, the earlier link wins: a node
// before its network, the network before DNS, DNS before a webhook.
var links = []link{
	networkAgent,
	filledNode,
	lostNode,
	controlPlane,
	clusterDNS,
	rolledBack,
	ownLoop,
	echo,
	reloaded,
	calledService,
	aggregatedAPI,
	needed,
	storageDriver,
	producer,
	nodeAgent,
	noNodes,
	drain,
	instances,
	sameObject,
	descendants,
	referenced,
	controller,
	deployed,
	named,
	scaledWorkload,
	namespaceContents,
	migration,
	configuredService,
	stillStarting,
	installer,
}
