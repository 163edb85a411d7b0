"""Where a model's requests really go, in words for a consent notice."""

import ipaddress
import os
from urllib.parse import urlsplit

OWN_MACHINE = "a model on the operator's own machine"
CHOSEN_SERVER = "a server chosen by the operator"

# litellm's prefix, the company, and the domain under which its API lives.
_COMPANIES = {
    "anthropic": ("Anthropic", "anthropic.com"),
    "azure": ("Microsoft Azure", "azure.com"),
    "bedrock": ("Amazon Bedrock", "amazonaws.com"),
    "deepseek": ("DeepSeek", "deepseek.com"),
    "gemini": ("Google", "googleapis.com"),
    "groq": ("Groq", "groq.com"),
    "mistral": ("Mistral", "mistral.ai"),
    "openai": ("OpenAI", "openai.com"),
    "openrouter": ("OpenRouter and the providers behind it", "openrouter.ai"),
    "together_ai": ("Together AI", "together.xyz"),
    "vertex_ai": ("Google", "googleapis.com"),
    "xai": ("xAI", "x.ai"),
}
_OLLAMA_CLOUD = "Ollama's cloud"
# Anyone can rent a machine under these domains, so the address alone does not say who reads the words.
_LANDLORDS = {"azure", "bedrock"}
_LOCAL_BY_DEFAULT = {"ollama_chat", "llamafile", "lm_studio"}


def redirections(provider: str) -> list[str]:
    """The addresses to which litellm's own variables send this provider's requests."""
    stem = provider.removesuffix("_chat").upper()
    return [address for end in ("API_BASE", "BASE_URL") if (address := os.environ.get(f"{stem}_{end}"))]


def destination(provider: str, model: str, api_base: str | None) -> str:
    # A proxy passes words on, even from this machine.
    if provider == "litellm_proxy" or os.environ.get("USE_LITELLM_PROXY", "").lower() == "true":
        return CHOSEN_SERVER
    if provider == "ollama_chat" and model.endswith(("-cloud", ":cloud")):
        return _OLLAMA_CLOUD
    if addresses := [api_base] if api_base else redirections(provider):
        owners = {_owner(address, provider) for address in addresses}
        return owners.pop() if len(owners) == 1 else CHOSEN_SERVER
    if provider in _COMPANIES:
        return _COMPANIES[provider][0]
    if provider in _LOCAL_BY_DEFAULT:
        return OWN_MACHINE
    return f"a provider chosen by the operator ({provider})" if provider else CHOSEN_SERVER


def _owner(address: str, provider: str) -> str:
    try:
        host = urlsplit(address).hostname or ""
    except ValueError:
        return CHOSEN_SERVER
    for prefix, (company, domain) in _COMPANIES.items():
        if f".{host}".endswith(f".{domain}") and (prefix == provider or prefix not in _LANDLORDS):
            return company
    if host == "ollama.com":
        return _OLLAMA_CLOUD
    try:
        return OWN_MACHINE if host == "localhost" or ipaddress.ip_address(host).is_loopback else CHOSEN_SERVER
    except ValueError:
        return CHOSEN_SERVER
