"""Signing in, and setting a password from a one-time link."""

from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme

from studio.accounts import access
from studio.refusals import Refused
from studio.web.forms import SignInForm
from studio.web.refusing import refuse


def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request.POST if request.method == "POST" else None)
    status = 200
    if form.is_valid():
        try:
            access.sign_in(request, name=form.cleaned_data["username"], password=form.cleaned_data["password"])
        except Refused as error:
            status = refuse(form, error)
        else:
            wanted = request.GET.get("next", "")
            is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
            return redirect(wanted if is_ours else "web:create")
    return render(request, "web/sign_in.html", {"form": form}, status=status)


set_password = PasswordResetConfirmView.as_view(
    template_name="web/set_password.html", post_reset_login=True, success_url=reverse_lazy("web:create")
)
