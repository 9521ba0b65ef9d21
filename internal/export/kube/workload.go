package kube

// A role tells the pods of a variant apart. Only a leader answers requests.
type role string

const (
	leader  role = "engine"
	worker  role = "worker"
	checker role = "gate"
)

const (
	instanceLabel = "app.kubernetes.io/instance"
	roleLabel     = "app.kubernetes.io/component"
	revisionLabel = "club.revision"
)

func (r release) resource(apiVersion, kind, name string) object {
	labels := object{"app.kubernetes.io/name": "club", instanceLabel: r.name}
	return object{"apiVersion": apiVersion, "kind": kind, "metadata": object{"name": name, "labels": labels}}
}

func (r release) labels(of role) object {
	return object{instanceLabel: r.name, roleLabel: of, revisionLabel: r.revision}
}

func (r release) template(of role) object {
	return object{"metadata": object{"labels": r.labels(of)}, "spec": r.pod(of)}
}

func (r release) deployment() object {
	deployment := r.resource("apps/v1", "Deployment", r.name)
	deployment["spec"] = object{
		"replicas": r.Replicas,
		// A new pod could never have the cards while the old one holds them.
		"strategy":                object{"type": "Recreate"},
		"progressDeadlineSeconds": int(firstStart.Seconds()),
		"selector":                object{"matchLabels": object{instanceLabel: r.name, roleLabel: leader}},
		"template":                r.template(leader),
	}
	return deployment
}

func (r release) leaderWorkerSet() object {
	// Its controller makes a headless Service of the set's name, which must not be ours.
	set := r.resource("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", r.name+"-nodes")
	set["spec"] = object{
		"replicas": r.Replicas,
		// The leader is not ready until its workers have joined.
		"startupPolicy": "LeaderCreated",
		"leaderWorkerTemplate": object{
			"size":           r.Nodes,
			"restartPolicy":  "RecreateGroupOnPodRestart",
			"leaderTemplate": r.template(leader),
			"workerTemplate": r.template(worker),
		},
	}
	return set
}

func (r release) service() object {
	service := r.resource("v1", "Service", r.name)
	service["spec"] = object{
		// With the revision in it, the gate cannot pass on a pod that is about to go.
		"selector": r.labels(leader),
		// The gate compares one server's counters, and a conversation keeps its prefix cache.
		"sessionAffinity": "ClientIP",
		"ports":           []object{{"name": "http", "port": r.Variant.Port, "targetPort": "http"}},
	}
	return service
}
