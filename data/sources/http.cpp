#include <array>

#include <curl/curl.h>
#include <docalc/base/interrupt.hpp>
#include <docalc/data/sources/engine.hpp>
#include <docalc/data/sources/http.hpp>
#include <docalc/data/sources/library.hpp>

#undef curl_easy_setopt
#undef curl_easy_getinfo

namespace docalc {
namespace {

struct Curl {
  SharedLibrary library = required_library({"libcurl.so.4"}, "Trino", "libcurl4");
  DOCALC_IMPORT(curl_easy_init);
  DOCALC_IMPORT(curl_easy_cleanup);
  DOCALC_IMPORT(curl_easy_setopt);
  DOCALC_IMPORT(curl_easy_getinfo);
  DOCALC_IMPORT(curl_easy_perform);
  DOCALC_IMPORT(curl_easy_strerror);
  DOCALC_IMPORT(curl_slist_append);
  DOCALC_IMPORT(curl_slist_free_all);
  DOCALC_IMPORT(curl_url);
  DOCALC_IMPORT(curl_url_cleanup);
  DOCALC_IMPORT(curl_url_set);
  DOCALC_IMPORT(curl_url_get);
  DOCALC_IMPORT(curl_free);
};

struct Transfer {
  std::string body;
  Callbacks callbacks;

  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
    constexpr std::size_t longest = std::size_t{256} << 20U;
    auto& transfer = *static_cast<Transfer*>(context);
    const bool is_kept = transfer.callbacks.run([&] { transfer.body.append(bytes, count); });
    return is_kept && transfer.body.size() <= longest ? count : 0;
  }
  static int wait(void* context, curl_off_t /*due*/, curl_off_t /*got*/, curl_off_t /*owed*/,
                  curl_off_t /*sent*/) {
    return static_cast<Transfer*>(context)->callbacks.run(checkpoint) ? 0 : 1;
  }
};

HttpClient::Reply transfer(CURL* handle, const char* method, const std::string& url, const std::string& body,
                           bool is_last) {
  const Curl& api = loaded<Curl>();
  const auto set = [&](CURLoption option, auto value) { api.curl_easy_setopt(handle, option, value); };
  Transfer transfer;
  std::array<char, CURL_ERROR_SIZE> cause{};
  set(CURLOPT_URL, url.c_str());
  body.empty() ? set(CURLOPT_HTTPGET, 1L) : set(CURLOPT_POSTFIELDS, body.c_str());
  set(CURLOPT_CUSTOMREQUEST, method);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFODATA, &transfer);
  set(CURLOPT_NOPROGRESS, is_last ? 1L : 0L);
  set(CURLOPT_TIMEOUT, is_last ? 3L : 0L);
  set(CURLOPT_ERRORBUFFER, cause.data());
  const CURLcode code = api.curl_easy_perform(handle);
  set(CURLOPT_ERRORBUFFER, nullptr);
  set(CURLOPT_NOPROGRESS, 1L);
  transfer.callbacks.rethrow();
  if (code != CURLE_OK) {
    constexpr std::array passing = {CURLE_COULDNT_CONNECT, CURLE_PARTIAL_FILE, CURLE_GOT_NOTHING,
                                    CURLE_SEND_ERROR,      CURLE_RECV_ERROR,   CURLE_HTTP2,
                                    CURLE_HTTP2_STREAM};
    return {.body = cause.front() != '\0' ? cause.data() : api.curl_easy_strerror(code),
            .may_mend = std::ranges::count(passing, code) > 0};
  }
  HttpClient::Reply reply{.body = std::move(transfer.body)};
  curl_off_t seconds = 0;
  api.curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
  api.curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
  reply.retry_after = static_cast<long>(seconds);
  return reply;
}

}  // namespace

std::optional<Url> Url::of(const std::string& text) {
  const Curl& api = loaded<Curl>();
  const auto url = owned(api.curl_url(), api.curl_url_cleanup);
  if (api.curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    return std::nullopt;
  bool is_sound = true;
  const auto part = [&](CURLUPart which) -> std::string {
    char* found = nullptr;
    // It refuses to decode a control character, so none can get into a header.
    const CURLUcode code = api.curl_url_get(url.get(), which, &found, CURLU_URLDECODE | CURLU_DEFAULT_PORT);
    is_sound = is_sound && code != CURLUE_URLDECODE;
    return found == nullptr ? "" : owned(found, api.curl_free).get();
  };
  Url parts;
  parts.scheme = part(CURLUPART_SCHEME);
  parts.user = part(CURLUPART_USER);
  parts.password = part(CURLUPART_PASSWORD);
  parts.host = case_folded(part(CURLUPART_HOST));
  parts.port = part(CURLUPART_PORT);
  parts.path = part(CURLUPART_PATH);
  parts.query = part(CURLUPART_QUERY);
  return is_sound ? std::optional(parts) : std::nullopt;
}

std::string Url::origin() const { return fmt::format("{}://{}:{}", scheme, host, port); }

HttpClient::HttpClient(const std::vector<std::string>& headers, const std::string& user,
                       const std::string& password) {
  const Curl& api = loaded<Curl>();
  curl_slist* list = nullptr;
  for (const std::string& header : headers) list = api.curl_slist_append(list, header.c_str());
  headers_ = owned(list, api.curl_slist_free_all);
  handle_ = owned(api.curl_easy_init(), api.curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { api.curl_easy_setopt(handle_.get(), option, value); };
  set(CURLOPT_HTTPHEADER, list);
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_WRITEFUNCTION, Transfer::receive);
  set(CURLOPT_XFERINFOFUNCTION, Transfer::wait);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 20L);
  // Trino answers each request within seconds, even while it works. So long a silence is a lost connection.
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, 120L);
  if (named_authorities() != nullptr) set(CURLOPT_CAINFO, named_authorities());
  if (password.empty()) return;
  set(CURLOPT_USERNAME, user.c_str());
  set(CURLOPT_PASSWORD, password.c_str());
}

HttpClient::Reply HttpClient::send(const char* method, const std::string& url, const std::string& body) {
  // A proxy cannot reach this machine, and would see what is sent to it unencrypted.
  if (const std::optional<Url> parts = Url::of(url); parts && is_loopback(parts->host))
    loaded<Curl>().curl_easy_setopt(handle_.get(), CURLOPT_PROXY, "");
  return transfer(handle_.get(), method, url, body, false);
}

void HttpClient::send_last(const char* method, const std::string& url) noexcept {
  Callbacks().run([&] { transfer(handle_.get(), method, url, "", true); });
}

}  // namespace docalc
