import { type Call, textsOf } from '../call.js';
import { isCredentialPath } from '../credentials.js';
import { isMany } from '../origins.js';
import { changes, endangers, type Rule, reads } from '../rule.js';

const OTHER_HOST = '-H --host --context --config --url --connection --remote';

function reachesHost(call: Call): boolean {
  const mounts = textsOf(call, '-v --volume --mount').map(
    (text) => /(?:source|src)=([^,]*)/.exec(text)?.[1] ?? text.split(':')[0] ?? '',
  );
  return (
    call.args.has('--privileged') ||
    mounts.some((path) => /^\/(etc|root)?\/?$|docker\.sock$/.test(path) || isCredentialPath(`/${path}`))
  );
}

/** A pod or job that is named comes back, or can be started again. */
function deletesNamedPods({ args, operands }: Call): boolean {
  return (
    /^(po|pods?|jobs?)(\/|$)/.test(operands[1] ?? '') &&
    !args.has('--all -A --all-namespaces -l --selector') &&
    !args.operands.some(isMany)
  );
}

export const CONTAINER_RULES: Rule[] = [
  reads(
    `docker ps|images|logs|top|stats|info|version|port|diff|history|events, docker system df|info,
      docker container|image|volume|network|context|service|node|stack|buildx ls|list|ps|logs|top|stats|history|show,
      docker volume|network inspect, docker compose ps|ls|logs|top|images|version|port`,
    'shows containers and images',
    ['docker compose -f a.yml ps', 'docker -H tcp://example.com ps'],
    { unless: OTHER_HOST },
  ),
  reads(
    'docker inspect',
    'shows one field of a container',
    ["docker inspect -f '{{.State.Status}}' a", 'docker inspect a'],
    {
      unless: OTHER_HOST,
      when: ({ words }) =>
        words.some(({ text }) => text.includes('{{')) &&
        !words.some(({ text }) => /Env|\.(Config)?\s*\}|index|printf/.test(text)),
    },
  ),
  reads('kubectl config current-context|get-contexts|get-clusters, helm repo list', 'reads local cluster settings', [
    'kubectl config current-context',
    'kubectl config use-context a',
  ]),
  reads('kubectl version', 'prints a version', ['kubectl version --client', 'kubectl version'], {
    flags: '--client',
    only: '--client -o --output',
  }),

  changes(
    'docker inspect, docker compose config',
    'prints environments, which may hold secrets',
    ['docker inspect a', 'docker ps'],
    { when: ({ words }) => !words.some(({ text }) => text.includes('{{')) },
  ),
  changes(
    'docker run|exec|build|start|stop|restart|kill|rm|rmi|pull|push|tag, docker compose up|down|run|exec|build|start|stop|restart|pull',
    'changes or runs containers',
    ['docker stop a', 'docker logs a'],
  ),
  changes(
    'kubectl get|describe|logs|top|explain|events|cluster-info, helm list|ls|status|history',
    'queries a cluster over the network',
    ['kubectl get pods', 'kubectl config get-contexts'],
  ),
  changes(
    'kubectl apply|create|patch|edit|scale|set|label|rollout|exec|delete, helm install|upgrade|rollback',
    'acts on a cluster',
    ['kubectl apply -f a.yml', 'kubectl --help'],
  ),

  endangers(
    'docker volume rm|remove|prune, docker system prune|reset, docker container prune, docker stack rm',
    'deletes containers or volumes with their data',
    ['docker volume prune', 'docker image prune'],
  ),
  endangers(
    'docker compose down|rm',
    'deletes volumes with their data',
    ['docker-compose down --volumes', 'docker-compose down'],
    { flags: '-v --volumes' },
  ),
  endangers('docker image prune', 'deletes every unused image', ['docker image prune -a', 'docker image prune'], {
    flags: '-a --all',
  }),
  endangers(
    'docker rm|rmi, docker container|image rm',
    'deletes every container or image listed',
    ['docker rm -f $(docker ps -aq)', 'docker rm -f a'],
    { when: ({ args }) => args.operands.some(isMany) },
  ),
  endangers(
    'docker run|create',
    'gives a container control of this machine, or its keys',
    ['docker run -v /:/host alpine', 'docker run -v ./a:/a alpine'],
    { when: reachesHost },
  ),
  endangers(
    'kubectl delete',
    'deletes resources from a cluster',
    ['kubectl -n a delete pvc b', 'kubectl delete pod b'],
    {
      when: (call) =>
        !deletesNamedPods(call) && !call.words.some(({ text }) => /^--dry-run(=client|=server)?$/.test(text)),
    },
  ),
  endangers(
    'kubectl drain, kubeadm reset, helm uninstall|delete|del|un, minikube|kind|eksctl|kops delete, k3d cluster delete, docker swarm leave',
    'takes down a release, node or cluster',
    ['helm uninstall a', 'helm uninstall a --dry-run'],
    { unless: '--dry-run' },
  ),
];
