"""Signing in, and setting a password from a one-time link."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from studio.accounts import access
from studio.accounts.services import PasswordTokens
from studio.refusals import Refused
from studio.web.finding import our_path
from studio.web.forms import SignInForm, refuse


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request.POST if request.method == "POST" else None)
    status = 200
    if form.is_valid():
        try:
            access.sign_in(request, name=form.cleaned_data["username"], password=form.cleaned_data["password"])
        except Refused as error:
            status = refuse(form, error)
        else:
            return redirect(our_path(request.GET.get("next", "")) or "web:create")
    return render(request, "web/sign_in.html", {"form": form}, status=status)


set_password = PasswordResetConfirmView.as_view(
    template_name="web/set_password.html",
    token_generator=PasswordTokens(),
    post_reset_login=True,
    success_url=reverse_lazy("web:create"),
)
