"""The providers that the first run offers, and the models that it suggests."""

from bot.domain.base import Noun


class Offer(Noun):
    title: str
    prefix: str
    """What litellm expects in front of a model's name."""
    key_variable: str | None = None
    address_variable: str | None = None
    address: str | None = None
    voice: str | None = None
    staff: str | None = None


MODERATION_ENDPOINT = "openai/omni-moderation-latest"

OFFERS = (
    Offer(
        title="Anthropic",
        prefix="anthropic",
        key_variable="ANTHROPIC_API_KEY",
        voice="claude-sonnet-5-6",
        staff="claude-haiku-5-5",
    ),
    Offer(title="OpenAI", prefix="openai", key_variable="OPENAI_API_KEY", voice="gpt-6-sol", staff="gpt-6-luna"),
    Offer(
        title="Google Gemini",
        prefix="gemini",
        key_variable="GEMINI_API_KEY",
        voice="gemini-flash-latest",
        staff="gemini-flash-lite-latest",
    ),
    Offer(
        title="OpenRouter",
        prefix="openrouter",
        key_variable="OPENROUTER_API_KEY",
        voice="deepseek/deepseek-v4-pro",
        staff="deepseek/deepseek-v4-flash",
    ),
    Offer(
        title="Ollama",
        prefix="ollama",
        address_variable="OLLAMA_API_BASE",
        address="http://localhost:11434",
        voice="llama3.1",
    ),
    Offer(
        title="An OpenAI-compatible server (llama.cpp, vLLM, LM Studio)",
        prefix="openai",
        key_variable="OPENAI_API_KEY",
        address_variable="OPENAI_API_BASE",
        address="http://localhost:8080/v1",
    ),
)
