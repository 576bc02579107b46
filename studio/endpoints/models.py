"""The endpoints and models that admins set up on the desk."""

import base64
import json

from cryptography.fernet import Fernet, InvalidToken
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from generation.llm.prices import Price
from generation.llm.routes import ModelEntry

PRICE = [MinValueValidator(0), MaxValueValidator(100_000)]


class Endpoint(models.Model):
    base_url = models.CharField(max_length=300, unique=True)
    sealed_key = models.TextField(blank=True)
    offers = models.JSONField(default=list, help_text="The names on its own list of models.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.base_url

    def _cipher(self) -> Fernet:
        """Made from the address too, so that a key cannot be opened for any other."""
        secret = salted_hmac("ninegate endpoint key", self.base_url, algorithm="sha256").digest()
        return Fernet(base64.urlsafe_b64encode(secret))

    def seal_key(self, key: str) -> None:
        self.sealed_key = self._cipher().encrypt(key.encode()).decode() if key else ""

    def open_key(self) -> str:
        """Empty if there is none, or if the studio's secret key or the address has changed since it was sealed."""
        try:
            return self._cipher().decrypt(self.sealed_key).decode()
        except InvalidToken:
            return ""

    @property
    def key_is_lost(self) -> bool:
        return bool(self.sealed_key) and not self.open_key()


class OfferedModel(models.Model):
    """A model that jobs may use. Among all of them, each role is held once at most, and "default" exactly once."""

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="models")
    name = models.CharField(max_length=200, unique=True)
    roles = models.JSONField(default=list)
    input_price = models.FloatField(_("Input"), null=True, blank=True, validators=PRICE)
    output_price = models.FloatField(_("Output"), null=True, blank=True, validators=PRICE)
    cached_price = models.FloatField(_("Cached input"), null=True, blank=True, validators=PRICE)
    call_price = models.FloatField(_("Each picture or call"), null=True, blank=True, validators=PRICE)
    max_tokens = models.IntegerField(
        _("Tokens a reply"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10**7)]
    )
    extra_body = models.JSONField(_("Extra fields for each request"), null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def entry(self) -> ModelEntry:
        """As the models file would have it, without its address and key."""
        price = None
        if self.input_price is not None and self.output_price is not None:
            price = Price(
                input=self.input_price,
                output=self.output_price,
                cached_input=self.cached_price,
                per_call=self.call_price or 0,
            )
        elif self.call_price is not None:
            price = Price(input=0, output=0, per_call=self.call_price)
        return ModelEntry(price=price, max_tokens=self.max_tokens, extra_body=self.extra_body or {})

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything does that a request to this model depends on."""
        endpoint = self.endpoint
        return json.dumps([self.name, self.roles, self.entry().model_dump(), endpoint.base_url, endpoint.sealed_key])
