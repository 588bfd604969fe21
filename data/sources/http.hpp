#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace docalc {

/// The parts of a URL of any scheme, with their escapes undone.
struct Url {
  std::string scheme;
  std::string user;
  std::string password;
  std::string host;
  std::string port;
  std::string path;
  std::string query;

  static std::optional<Url> of(const std::string& text);
  /// "https://example.org:443"
  std::string origin() const;
};

/// Sends requests over one connection. It verifies certificates, and follows no redirection.
class HttpClient {
 public:
  struct Reply {
    long status = 0;   ///< 0 if no whole reply came.
    std::string body;  ///< Or why none came.
    long retry_after = 0;
    bool may_mend = false;  ///< Whether a failure to get a reply may pass.
  };

  /// With a password, each request authenticates the user.
  HttpClient(const std::vector<std::string>& headers, const std::string& user, const std::string& password);

  /// Calls `checkpoint()` while it waits.
  Reply send(const char* method, const std::string& url, const std::string& body = "");
  /// Waits only a moment, and throws nothing.
  void send_last(const char* method, const std::string& url) noexcept;

 private:
  std::shared_ptr<void> headers_;
  std::shared_ptr<void> handle_;
};

}  // namespace docalc
