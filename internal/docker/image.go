package docker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/registry"
)

// Image is an image on this machine.
type Image struct {
	ID          string
	Env, Labels map[string]string
}

// Image looks an image up on this machine. Its ID is "" if it is not here.
func (c *Client) Image(ctx context.Context, name string) (Image, error) {
	found, err := c.api.ImageInspect(ctx, name)
	if IsNotFound(err) {
		return Image{}, nil
	}
	if err != nil || found.Config == nil {
		return Image{ID: found.ID}, failed("inspect the image "+name, err)
	}
	return Image{ID: found.ID, Env: envMap(found.Config.Env), Labels: found.Config.Labels}, nil
}

// Pull downloads an image. The total grows as further layers start.
func (c *Client) Pull(ctx context.Context, name string, onProgress func(done, total int64)) error {
	stream, err := c.api.ImagePull(ctx, name, image.PullOptions{RegistryAuth: c.credentials(name)})
	if err != nil {
		return failed("pull "+name, err)
	}
	defer stream.Close()
	return failed("pull "+name, followPull(stream, onProgress))
}

func followPull(stream io.Reader, onProgress func(done, total int64)) error {
	type bytes struct{ Current, Total int64 }
	layers := map[string]bytes{}
	for decoder := json.NewDecoder(stream); ; {
		var message struct {
			ID, Status, Error string
			ErrorDetail       struct{ Message string }
			ProgressDetail    bytes
		}
		err := decoder.Decode(&message)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case message.ErrorDetail.Message != "" || message.Error != "":
			return errors.New(cmp.Or(message.ErrorDetail.Message, message.Error))
		case message.Status == "Downloading":
			layers[message.ID] = message.ProgressDetail
		case message.Status == "Download complete":
			layers[message.ID] = bytes{layers[message.ID].Total, layers[message.ID].Total}
		default:
			continue
		}
		var sum bytes
		for _, layer := range layers {
			sum = bytes{sum.Current + layer.Current, sum.Total + layer.Total}
		}
		onProgress(sum.Current, sum.Total)
	}
}

// credentials returns what "docker login" stored for an image's registry. With
// none, the pull is anonymous and the registry says if that will not do.
func (c *Client) credentials(name string) string {
	named, err := reference.ParseNormalizedNamed(name)
	if err != nil {
		return ""
	}
	server := reference.Domain(named)
	if server == "docker.io" {
		server = "https://index.docker.io/v1/"
	}
	stored, err := c.config.GetAuthConfig(server)
	if err != nil {
		return ""
	}
	encoded, _ := registry.EncodeAuthConfig(registry.AuthConfig{
		Username: stored.Username, Password: stored.Password, ServerAddress: stored.ServerAddress,
		IdentityToken: stored.IdentityToken, RegistryToken: stored.RegistryToken,
	})
	return encoded
}

func envMap(pairs []string) map[string]string {
	env := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}
